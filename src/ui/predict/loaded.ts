/** One chunk, since a prediction shows most of these at once. */
export { GrowthPanel } from '../panels/growth/GrowthPanel';
export { LineOnTimeline } from '../panels/source/LineOnTimeline';
export { SourcePanel } from '../panels/source/SourcePanel';
export { ProgramPage } from './ProgramPage';
export { RunBar } from './RunBar';
