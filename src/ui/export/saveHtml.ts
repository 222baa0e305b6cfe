import type { OpenTrace } from '../../engine/api';
import type { TimeRange } from '../../model/scope';
import { TooLargeForHtml, whyNotHtml, writeHtmlFile } from '../../share/htmlFile';
import { APP_MARK, appOf, VIEWER_FILE } from '../../share/viewerFile';
import { stemOf, writeWithView } from './saveFile';

/** The one-file viewer cannot read its own file, but its script and styles are in its head as they came. */
function ownApp(): string {
  const [start, end] = document.querySelectorAll(`meta[name="${APP_MARK}"]`);
  const head = [...document.head.children];
  const own = head.slice(head.indexOf(start) + 1, head.indexOf(end));
  return own.map(({ outerHTML }) => outerHTML).join('');
}

async function fetchApp(signal?: AbortSignal): Promise<string> {
  if (import.meta.env.DEV)
    throw new Error('The development server cannot make an HTML file. Run "npm start", or "strobe export".');
  const page = await fetch(VIEWER_FILE, { signal, cache: 'no-cache' })
    .then((response) => response.text())
    .catch(() => {
      signal?.throwIfAborted();
      throw new Error(`An HTML file needs ${VIEWER_FILE} from this app’s server, which cannot be reached.`);
    });
  const app = appOf(page);
  if (!app) throw new Error(`This app’s server lacks ${VIEWER_FILE}. "npm run build" puts it in dist/ with the rest.`);
  return app;
}

export interface HtmlOptions {
  /** For an excerpt. By default the whole trace. */
  range?: TimeRange;
  signal?: AbortSignal;
  onProgress?(bytes: number): void;
}

export interface HtmlFile {
  name: string;
  parts: Blob[];
  size: number;
}

/** One file with the app, the trace and the current view, for `download`. Its errors are for the user. */
export async function makeHtml(trace: OpenTrace, { range, signal, onProgress }: HtmlOptions = {}): Promise<HtmlFile> {
  const parts: Blob[] = [];
  let size = 0;
  try {
    const refusal = !range && whyNotHtml(trace.info.counts);
    if (refusal) throw new TooLargeForHtml(refusal);
    const app = import.meta.env.MODE === 'viewer' ? ownApp() : await fetchApp(signal);
    await writeHtmlFile(
      { app, title: trace.info.title },
      (onChunk) => writeWithView(trace, range, (_, bytes) => onChunk(bytes), signal),
      (text) => {
        const part = new Blob([text]);
        parts.push(part);
        size += part.size;
        onProgress?.(size);
      },
    );
  } catch (error) {
    if (!(error instanceof TooLargeForHtml)) throw error;
    const advice = range ? 'Choose a shorter part.' : 'Choose a part: it keeps the whole run’s overview and findings.';
    throw new TooLargeForHtml(`${error.message} ${advice}`);
  }
  return { name: `${stemOf(trace, range && 'excerpt')}.html`, parts, size };
}
