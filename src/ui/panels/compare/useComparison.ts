/** From what the view names to the engine's answers. These span several traces, which `useAnalysis` does not. */
import { useMemo } from 'react';
import {
  type Comparison,
  chooseParts,
  LOOP_METHODS,
  type Measured,
  type OpenTrace,
  type Outline,
  type Scaling,
  shortNames,
  stretchOf,
  type TraceInfo,
} from '../../../engine/api';
import { type Part, writePart } from '../../../model/part';
import { type Answer, currentView, engine, useApp, useTrace, useView } from '../../state/store';
import { overrideOf, signalOf } from '../../state/structure';
import { holdRun, withRun } from './otherRuns';
import { useWork } from './useWork';

export interface Run extends Outline {
  info: TraceInfo;
  path: string;
  name: string;
}

/** One side of the comparison. */
export interface Chosen extends Run {
  trace: OpenTrace;
}

/** What each view of a pair is given. */
export interface Compared {
  sides: Chosen[];
  comparison: Comparison;
}

const MOST_KEPT = 48;
const NO_LOOPS = { loops: [], phases: [], flushes: [] };

const keptOfTrace = new WeakMap<OpenTrace, Map<string, unknown>>();

/** Keeps an answer for as long as the trace is open, so that it outlasts the run that it is about. */
async function kept<T>(open: OpenTrace, words: unknown[], work: () => Promise<T>): Promise<T> {
  const all = keptOfTrace.get(open) ?? new Map<string, unknown>();
  keptOfTrace.set(open, all);
  const key = JSON.stringify(words);
  const value = all.has(key) ? (all.get(key) as T) : await work();
  all.delete(key);
  all.set(key, value);
  for (const old of all.keys()) if (all.size > MOST_KEPT) all.delete(old);
  return value;
}

/** What the user has said of the open run's loops holds for the others, as far as it goes by names. */
async function outlineOf(open: OpenTrace, path: string, signal: AbortSignal): Promise<Run> {
  const name = shortNames(open.runs)[open.runs.indexOf(path)];
  if (path === open.run)
    return { path, name, info: open.info, structure: useApp.getState().structure.value ?? NO_LOOPS };
  const view = currentView();
  const marker = view.marker?.kind === 'period' ? undefined : view.marker;
  const method = LOOP_METHODS.find((candidate) => candidate === view.method);
  const kind = method === 'published' ? signalOf(view.signal) : undefined;
  return kept(open, ['outline', path, marker, method, kind], () =>
    withRun(open, path, signal, async ({ handle, info }) => {
      const request = { scope: {}, method, signal: kind, override: overrideOf(info, marker, undefined) };
      const structure =
        info.timeAxis === 'none' ? NO_LOOPS : await engine.analyse(handle, 'structure', request, signal);
      return { path, name, info, structure };
    }),
  );
}

async function measure(
  open: OpenTrace,
  run: Run,
  part: Part,
  withReplay: boolean,
  signal: AbortSignal,
): Promise<Measured> {
  try {
    const stretch = stretchOf(run.info, run.structure, part);
    const { startNs, endNs, loop } = stretch;
    const words = ['measure', run.path, writePart(part), startNs, endNs, loop?.boundariesNs.length, withReplay];
    return await kept(open, words, () =>
      withRun(open, run.path, signal, ({ handle }) =>
        engine.analyse(handle, 'measure', { stretch, withReplay }, signal),
      ),
    );
  } catch (error) {
    throw new Error(`${run.name}: ${(error as Error).message}`);
  }
}

/** The receiver of a link may have the same files in another folder. */
function findRun(runs: string[], wanted: string): string {
  const isTail = (tail: string, path: string) => path.endsWith(`/${tail}`);
  return runs.find((run) => run === wanted) ?? runs.find((run) => isTail(run, wanted) || isTail(wanted, run)) ?? wanted;
}

export function usePaths(): [before: string, after: string] {
  const { run, runs } = useTrace();
  const [first, second] = [useView('before'), useView('after')];
  const before = first === undefined ? runs[0] : findRun(runs, first);
  const usual = run === before ? (runs.find((other) => other !== before) ?? run) : run;
  return [before, second === undefined ? usual : findRun(runs, second)];
}

/** `undefined` until the open run's loops are known; then something that changes when they do. */
function useOwnLoops(): object | undefined {
  const { info } = useTrace();
  return useApp(({ structure }) =>
    info.timeAxis === 'none' || structure.error ? NO_LOOPS : structure.pending ? undefined : structure.value,
  );
}

export function useChosen(path: string): Answer<Chosen> {
  const [open, loops] = [useTrace(), useOwnLoops()];
  const choose = async (signal: AbortSignal) => {
    if (!open.runs.includes(path))
      throw new Error(`This compares the run “${path}”, which the open files do not hold.`);
    const trace = await holdRun(open, path, signal);
    return { ...(await outlineOf(open, path, signal)), trace };
  };
  return useWork(loops && choose, [open, path, loops]);
}

export function useParts(before: Chosen | undefined, after: Chosen | undefined): Part[] | undefined {
  const [first, second] = [useView('beforePart'), useView('afterPart')];
  return useMemo(
    () => before && after && chooseParts([before, after], [first, second]),
    [before, after, first, second],
  );
}

export function useComparison(sides: Chosen[], parts: Part[]): Answer<Comparison> {
  const open = useTrace();
  const compare = async (signal: AbortSignal) => {
    const [before, after] = await Promise.all(sides.map((run, i) => measure(open, run, parts[i], false, signal)));
    return engine.analyse(open.handle, 'comparison', { before, after }, signal);
  };
  return useWork(compare, [open, ...sides, ...parts.map(writePart)]);
}

/** Of all the input's runs, one after the other. One that cannot be read is left out, and named. */
export function useScaling(): Answer<{ scaling?: Scaling; runs: Run[]; failures: string[] }> {
  const [open, loops, kind, chosen] = [useTrace(), useOwnLoops(), useView('scaling'), useView('beforePart')];
  const [base] = usePaths();
  const given = chosen?.kind === 'loop' || chosen?.kind === 'trace' ? chosen : undefined;
  const scale = async (signal: AbortSignal) => {
    const [runs, failures]: [Run[], string[]] = [[], []];
    for (const path of new Set([base, ...open.runs])) {
      signal.throwIfAborted();
      await outlineOf(open, path, signal).then(
        (run) => runs.push(run),
        ({ message }: Error) => failures.push(message),
      );
    }
    if (runs.length < 2) return { runs, failures };
    const parts = chooseParts(runs, [given]);
    const measured: Measured[] = [];
    // The last ones are still open.
    for (let i = runs.length - 1; i >= 0; i--) measured[i] = await measure(open, runs[i], parts[i], true, signal);
    return { scaling: await engine.analyse(open.handle, 'scaling', { runs: measured, kind }, signal), runs, failures };
  };
  return useWork(loops && scale, [open, loops, base, kind, given && writePart(given)]);
}
