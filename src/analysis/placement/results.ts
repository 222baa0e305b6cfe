/** What the page and the command line need of placement. The mapper itself stays in the workers. */
export { checkHostFileSize, readHosts } from './hosts';
export {
  LAUNCHER_FORMATS,
  LAUNCHERS,
  type LauncherFile,
  type LauncherFormat,
  launcherFile,
  recordedHosts,
} from './launchers';
export { PLACEMENT_METHODS, type PlacementMethod } from './machine';
export * from './placementResult';
export { checkXmlSize, topologyOfXml } from './topology/hwlocXml';
export { recordedNodes } from './topology/seating';
export { LEVELS } from './topology/shape';
export { readTopologyText } from './topology/text';
export {
  depthsOf,
  describeTopology,
  levelNoun,
  nodesOfCores,
  pathTo,
  ranksOfCores,
  type Topology,
} from './topology/topology';
