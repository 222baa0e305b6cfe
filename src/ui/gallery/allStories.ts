/** Run by the build, which writes its result to `dist/`. The page loads one story at a time. */
import type { SampleStories } from '../../share/sampleStories';
import { CATALOGUE, storyOf } from './catalogue';

export const stories: SampleStories = Object.fromEntries(
  await Promise.all(CATALOGUE.map(async (sample) => [sample.url, await storyOf(sample)])),
);
