/** The story of a gallery sample, which a file of the whole sample takes along, as it does from the page. */
import { existsSync, readFileSync, statSync } from 'node:fs';
import { SAMPLE_STORIES_FILE, type SampleStories } from '../share/sampleStories';
import type { Step } from '../share/settings/story';

const inDist = (path: string): URL => new URL(path, new URL(/* @vite-ignore */ '../dist/', import.meta.url));

const isSameFile = (path: string, sample: URL): boolean =>
  existsSync(sample) &&
  statSync(path).size === statSync(sample).size &&
  readFileSync(path).equals(readFileSync(sample));

/** A sample is known by its content, since the captions are true of nothing else. */
export function storyOfSample(paths: string[]): Step[] | undefined {
  const [[path], list] = [paths, inDist(SAMPLE_STORIES_FILE)];
  if (paths.length !== 1 || !existsSync(path) || !statSync(path).isFile() || !existsSync(list)) return undefined;
  const stories: SampleStories = JSON.parse(readFileSync(list, 'utf8'));
  return Object.entries(stories).find(([url]) => isSameFile(path, inDist(url)))?.[1];
}
