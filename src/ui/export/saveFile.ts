import type { OpenTrace } from '../../engine/api';
import type { TimeRange } from '../../model/scope';
import { viewToStore } from '../../share/storedView';
import { seenLoops } from '../state/excerpt';
import { withPanes } from '../state/panes';
import { currentView, engine } from '../state/store';
import { storyToPlay } from '../story/presenting';

export function download(name: string, parts: Blob[]): void {
  const link = Object.assign(document.createElement('a'), {
    download: name,
    // With no type, a browser adds .txt to a name that has no extension.
    href: URL.createObjectURL(new Blob(parts, { type: 'application/octet-stream' })),
  });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** A saved file's name, without its extension. */
export function stemOf({ info }: OpenTrace, part?: 'cut' | 'excerpt'): string {
  const stem = info.title.replace(/\.[a-z]\w*$/i, '') || 'trace';
  return part ? `${stem}.${part}` : stem;
}

/** A `.strobe` file of the whole trace or of an excerpt, which opens on the current view. */
export function writeWithView(
  trace: OpenTrace,
  range: TimeRange | undefined,
  onChunk: (fileName: string, bytes: Uint8Array) => void,
  signal?: AbortSignal,
): Promise<void> {
  // A whole trace can be aligned again as it opens, and so keeps both clocks. An excerpt has too few messages for that.
  const { handle } = range ? trace : (trace.recorded ?? trace);
  const shown = range && { startNs: range.startNs, endNs: range.endNs };
  // A sample's own story tells of the whole run, and is not in the view until it is played.
  const view = range ? currentView() : { ...currentView(), story: storyToPlay() };
  const stored = viewToStore(withPanes(view), trace, shown);
  const name = stemOf(trace, range && 'excerpt');
  const request = { name, range: shown, excerpt: true, seen: seenLoops(), view: stored };
  return engine.write(handle, { format: 'strobe', ...request }, onChunk, signal);
}
