/** Opening and closing traces. */
import * as v from 'valibot';
import type { Input } from '../../engine/api';
import { DEFAULT_VIEW, type View } from '../../share/view';
import { titleOfTrace } from './lookups';
import { engine, useApp } from './store';

/** What to open: files that the user gave, or what the page's address names. */
export type Opening = { files: Input[] } | { search: string };

let opening: AbortController | undefined;
let opened: Opening | undefined;

/** What the open trace came from. */
export const currentOpening = (): Opening | undefined => opened;

const FILE_LIST = v.array(
  v.object({
    path: v.string(),
    url: v.string(),
    size: v.pipe(v.number(), v.safeInteger(), v.minValue(0)),
    companion: v.optional(v.boolean()),
  }),
);

/** `strobe open` lists its files, so that they are read where they lie and not downloaded whole. */
async function listedFiles(address: string, signal: AbortSignal): Promise<Input[]> {
  const list = new URL(address, location.href);
  const response = await fetch(list, { signal }).catch(() => undefined);
  const files = v.safeParse(FILE_LIST, await response?.json().catch(() => undefined));
  if (!files.success) throw new Error('The list of files cannot be read. Is "strobe open" still running?');
  return files.output.map(({ url, ...file }) => ({ ...file, file: new URL(url, list).href }));
}

export function namesInput(search: string): boolean {
  const parameters = new URLSearchParams(search);
  return parameters.has('trace') || parameters.has('files');
}

async function inputsOf(source: Opening, signal: AbortSignal): Promise<Input[]> {
  if ('files' in source) return source.files;
  const parameters = new URLSearchParams(source.search);
  const urls = parameters
    .getAll('trace')
    .map((url) => ({ url: URL.canParse(url, location.href) ? new URL(url, location.href).href : url }));
  const listed = await Promise.all(parameters.getAll('files').map((address) => listedFiles(address, signal)));
  return [...urls, ...listed.flat()];
}

function titleOf(source: Opening): string {
  const paths =
    'files' in source
      ? source.files.map((input) => ('url' in input ? input.url : input.path))
      : new URLSearchParams(source.search).getAll('trace');
  return paths.length > 1 ? `${paths.length.toLocaleString('en')} files` : (paths[0]?.split('/').pop() ?? 'the trace');
}

/** Resolves to whether the trace opened. `view` is kept unless it is of another trace. */
export async function openTrace(source: Opening, view: View): Promise<boolean> {
  opening?.abort();
  opening = new AbortController();
  const { signal } = opening;
  const title = titleOf(source);
  useApp.setState({ loading: { title }, error: undefined });
  try {
    const trace = await engine.open(await inputsOf(source, signal), {
      run: view.run,
      // A view that waits for its files may be given others.
      orFirstRun: view.of !== undefined,
      forTimeline: true,
      signal,
      onProgress: (progress) => useApp.setState({ loading: { title, progress } }),
    });
    const previous = useApp.getState().trace;
    const fits = view.of === undefined || view.of === titleOfTrace(trace.info);
    const own: View = { ...(fits ? view : DEFAULT_VIEW), of: 'files' in source ? titleOfTrace(trace.info) : undefined };
    opened = source;
    useApp.setState({
      trace,
      view: own,
      settledWindow: own.window,
      loading: undefined,
      isDrawn: false,
      structure: { pending: true },
    });
    if (previous) engine.close(previous.handle);
    return true;
  } catch (error) {
    if (!signal.aborted) useApp.setState({ loading: undefined, error: (error as Error).message });
    return false;
  }
}

export function cancelOpening(): void {
  opening?.abort();
  useApp.setState({ loading: undefined });
}

/** `view` waits on the empty page for its trace. */
export function closeTrace(view: View): void {
  cancelOpening();
  const { trace } = useApp.getState();
  opened = undefined;
  useApp.setState({ trace: undefined, view, error: undefined, isDrawn: false, dialog: undefined });
  if (trace) engine.close(trace.handle);
}
