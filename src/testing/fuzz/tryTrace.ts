/** Does with an input what the page and `strobe report` do. */
import { createHash } from 'node:crypto';
import { reportOn } from '../../cli/report';
import type { Engine, Input as EngineInput, OpenTrace } from '../../engine/api';
import { levelFor } from '../../engine/api';
import { Assembly } from '../../formats/strobe/assembly';
import { checkLane } from '../../formats/strobe/checkLane';
import { parseHeader } from '../../formats/strobe/shapes';
import type { Trace } from '../../model/trace';
import { orStoredView } from '../../share/storedView';
import { DEFAULT_VIEW } from '../../share/view';
import { storedHeader } from '../../writers/strobe/writeStrobe';
import { engineHere, inputsOf, readTrace } from '../openHere';
import { checkSound } from '../soundness';
import { Dice } from './mutate/dice';
import type { Input } from './mutate/files';
import { checkWording, orRefusal, Refusal } from './outcome';
import { tryPanels } from './tryPanels';

const MOST_DRAWN_LANES = 60;
/** One large rank makes a trace of that many lanes, whose honest cost would pass for a hang. */
const MOST_ANALYSED_LANES = 5000;

const quotableIn = (input: Input): string => Object.entries(input).join('');

const outcomeOf = ({ format, diagnostics }: Pick<Trace, 'format' | 'diagnostics'>): string =>
  [format, ...diagnostics.map(({ code }) => code).sort()].join(' ');

async function showFirstScreen(engine: Engine, { handle, info }: OpenTrace): Promise<void> {
  orStoredView(DEFAULT_VIEW, info.view);
  await engine.analyse(handle, 'fingerprint', null);
  if (info.timeAxis === 'none') return;
  const lanes = [...info.lanes.keys()].slice(0, MOST_DRAWN_LANES);
  await engine.analyse(handle, 'overview', { lanes });
  await engine.analyse(handle, 'shares', { scope: { lanes } });
  await engine.query(handle, 'viewport', {
    level: levelFor(Math.max(1, info.durationNs) / 1000, info.durationNs),
    firstCell: 0,
    cellCount: 1500,
    strips: lanes.map((lane) => ({ lanes: [lane] })),
    counters: [],
    events: lanes,
  });
}

/** Gives how it ended: the refusal, or the format and the kinds of warning. */
export async function openAndReport(inputs: EngineInput[], quotable: string, options = {}): Promise<string> {
  const engine = engineHere();
  const opened = await orRefusal(() => engine.open(inputs, { workers: 1, forTimeline: true, ...options }), quotable);
  if (opened instanceof Refusal) return opened.message;
  try {
    await showFirstScreen(engine, opened);
    const said = quotable + JSON.stringify(opened.info.names);
    const dice = new Dice([createHash('sha1').update(quotable).digest().readUInt32LE()]);
    checkWording(await reportOn(engine, opened, { json: dice.oneIn(4) }), said);
    await tryPanels(engine, opened, dice, said);
    return outcomeOf(opened.info);
  } finally {
    engine.close(opened.handle);
  }
}

/** The reader of .strobe files checks every reference and order of the model, so a sound trace passes its checks. */
function checkStorable(trace: Trace): void {
  const assembly = new Assembly(parseHeader(JSON.parse(JSON.stringify(storedHeader(trace)))), 'The trace');
  for (const [lane, batch] of trace.batches.entries()) checkLane(batch, lane, assembly.bounds);
}

export async function tryTrace(input: Input, isThorough = true): Promise<string> {
  const quotable = quotableIn(input);
  const partBytes = 200 + (quotable.length % 4000);
  const trace = await orRefusal(() => readTrace(input, { partBytes }), quotable);
  if (trace instanceof Refusal) return trace.message;
  checkStorable(trace);
  for (const { message } of trace.diagnostics) checkWording(message, quotable);
  if (!isThorough || trace.lanes.length > MOST_ANALYSED_LANES) return outcomeOf(trace);
  checkSound(trace);
  return openAndReport(inputsOf(input), quotable);
}

/** As one that is past the memory budget. */
export const tryStreamed = (input: Input): Promise<string> =>
  openAndReport(inputsOf(input), quotableIn(input), { memoryBytes: 2 ** 28, mustStream: true });
