/** The open sample's story. It enters the view only when it is played, so that it does not lengthen every link to the sample. */
import { create } from 'zustand';
import type { Step } from '../../share/settings/story';
import { SAMPLES } from '../shell/samples';
import { currentOpening } from '../state/session';
import { ignoreFailure, useApp } from '../state/store';
import { type Sample, storyOf } from './catalogue';

export const useSampleStory = create<{ steps?: Step[] }>(() => ({}));

function openSample(): Sample | undefined {
  const source = currentOpening();
  const url = source && 'search' in source ? new URLSearchParams(source.search).getAll('trace').join() : undefined;
  return SAMPLES.find((sample) => sample.url === url);
}

export function followSample(): void {
  let sample: Sample | undefined;
  useApp.subscribe((now, before) => {
    if (now.trace === before.trace || openSample() === sample) return;
    const own = openSample();
    sample = own;
    useSampleStory.setState({ steps: undefined });
    if (own) storyOf(own).then((steps) => sample === own && useSampleStory.setState({ steps }), ignoreFailure);
  });
}
