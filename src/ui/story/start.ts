import { followSample } from '../gallery/sampleStory';
import { keepAdditions } from './edits';
import { followStep } from './presenting';
import { startPresentKeys } from './presentKeys';

export function startStories(): void {
  keepAdditions();
  followStep();
  followSample();
  startPresentKeys();
}
