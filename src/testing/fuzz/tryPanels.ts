/** Asks of a trace what the tabs and the exports ask, and the report does not. */
import { chooseParts, stretchOf } from '../../analysis/compare/stretch';
import { SIGNAL_KINDS } from '../../analysis/phases/phaseResult';
import { LAUNCHER_FORMATS, launcherFile } from '../../analysis/placement/launchers';
import { PLACEMENT_METHODS } from '../../analysis/placement/machine';
import { type Engine, hasEfficiency, LOOP_METHODS, type OpenTrace } from '../../engine/api';
import { coveredRange } from '../../model/excerpt';
import { hasRole } from '../../model/system';
import { TABLE_FORMATS } from '../../model/tables/files';
import type { Dice } from './mutate/dice';
import { orRefusal, Refusal } from './outcome';

type Use = (engine: Engine, trace: OpenTrace, dice: Dice) => Promise<unknown>;

const scope = {};
const discard = (): void => {};

const place: Use = async (engine, { handle, info }, dice) => {
  const topology = dice.oneIn(2) ? undefined : `${Math.ceil(info.rankCount / 4)}x2x2`;
  const method = dice.pick(PLACEMENT_METHODS);
  const placed = await engine.analyse(handle, 'placement', { traffic: { scope }, topology, method, withPairs: true });
  launcherFile(placed, dice.pick(LAUNCHER_FORMATS));
};

/** What Strobe wrote, it must read. */
const link: Use = async (engine, { handle, info }, dice) => {
  const mostCharacters = dice.pick([800, 8000]);
  const { payload } = await engine.link(handle, { range: coveredRange(info), view: '', mostCharacters });
  if (!payload) return;
  const opened = await orRefusal(() => engine.open([{ link: payload }], { workers: 1 }));
  if (opened instanceof Refusal) throw new TypeError(`Its own link is refused: ${opened.message}`);
  engine.close(opened.handle);
};

const write: Use = (engine, { handle, info }, dice) => {
  const format = dice.pick(['strobe', 'paraver', 'chrome'] as const);
  const { startNs, endNs } = coveredRange(info);
  const range = dice.oneIn(2) ? undefined : { startNs: startNs + Math.floor((endNs - startNs) / 3), endNs };
  return engine.write(handle, { format, name: 'cut', range, excerpt: dice.oneIn(2) }, discard);
};

const tables: Use = (engine, { handle }, dice) =>
  engine.write(handle, { format: 'tables', as: dice.pick(TABLE_FORMATS), choice: {} }, discard);

const iterations: Use = async (engine, { handle }, dice) => {
  const { loops } = await engine.analyse(handle, 'structure', { scope, method: dice.pick(LOOP_METHODS) });
  for (const { boundariesNs } of loops.slice(0, 1)) {
    await engine.analyse(handle, 'iterationMap', { boundariesNs, measure: dice.pick(['compute', 'mpi'] as const) });
    await engine.analyse(handle, 'unusualIterations', { boundariesNs });
    await engine.analyse(handle, 'fold', { boundariesNs });
  }
};

const compare: Use = async (engine, trace) => {
  const structure = await engine.analyse(trace.handle, 'structure', { scope });
  const stretches = chooseParts([
    { ...trace, structure },
    { ...trace, structure },
  ]).map((part) => stretchOf(trace.info, structure, part));
  const [before, after] = await Promise.all(
    stretches.map((stretch) => engine.analyse(trace.handle, 'measure', { stretch, withReplay: true })),
  );
  await engine.analyse(trace.handle, 'comparison', { before, after });
};

const details: Use = async (engine, { handle, info }, dice) => {
  for (const key of (await engine.analyse(handle, 'valueKeys', null)).slice(0, 4))
    await engine.analyse(handle, 'search', { query: `${JSON.stringify(key)}>1` });
  await engine.analyse(handle, 'laneTable', { scope });
  await engine.analyse(handle, 'findEvents', { scope, filter: '', from: 0, count: 50 });
  if (hasEfficiency(info)) await engine.analyse(handle, 'bursts', { scope, measure: 'duration', weight: 'time' });
  if (info.counts.spans > 0) await engine.analyse(handle, 'phases', { scope, signal: dice.pick(SIGNAL_KINDS) });
  if (hasRole(info, 'threadState')) await engine.analyse(handle, 'longWaits', scope);
};

const align: Use = async (engine, trace) => {
  if (!trace.info.excerpt) await engine.analyse((await engine.align(trace)).handle, 'waits', { scope });
};

const TIMELESS = [place, link, write, tables];
const ALL = [...TIMELESS, iterations, compare, details, align];

/** Two of them, since together they cost far more than the report. Each may refuse. */
export async function tryPanels(engine: Engine, trace: OpenTrace, dice: Dice, quotable: string): Promise<void> {
  const uses = trace.info.timeAxis === 'none' ? TIMELESS : ALL;
  for (const use of [dice.pick(uses), dice.pick(uses)]) await orRefusal(() => use(engine, trace, dice), quotable);
}
