import type { Step } from './settings/story';

/** In `dist/`, for the command line, which has no part of the page's code. */
export const SAMPLE_STORIES_FILE = 'samples/stories.json';

/** By the sample's address, relative to the app. */
export type SampleStories = Record<string, Step[]>;
