import type { Engine, Link, LinkPart, OpenTrace, Seen, TraceInfo } from '../engine/api';
import { coverage, coveredRange } from '../model/excerpt';
import { counted, formatCount } from '../model/quantities';
import type { TimeRange } from '../model/scope';
import { formatDuration } from '../model/time';
import { NO_TIME_AXIS } from '../model/traffic';
import { dataLink, payloadRoom } from '../share/link';
import { lengthOf, overlap, suitsLink } from '../share/parts';
import { viewToStore } from '../share/storedView';
import type { View } from '../share/view';
import { openWithView, type ViewOptions, warningsOfPart } from './givenView';
import { findInputs } from './inputs';
import { describeRange, pickLoop, structureOf } from './part';
import { printAndExit, startEngine } from './process';
import { printable, progressLine } from './terminal';

export interface LinkOptions extends ViewOptions {
  base?: string;
  limit: number;
  /** The first and the last of each stretch. */
  ranks?: [number, number][];
  depth?: number;
  resolution?: number;
  without?: LinkPart[];
  /** Whether more may be left out than was asked. */
  fit: boolean;
  json?: boolean;
}

interface Part {
  range: TimeRange;
  /** Follows "It carries". */
  what: string;
  seen?: Seen;
}

async function choosePart(engine: Engine, trace: OpenTrace, view: View, options: LinkOptions): Promise<Part> {
  const { info, streamed } = trace;
  const { from, to, method } = options;
  const all = coveredRange(info);
  const hasWindow = from !== undefined || to !== undefined;
  if (info.timeAxis === 'none') {
    if (hasWindow || options.loop) throw new Error(`${NO_TIME_AXIS}, so --from, --to and --loop do not apply.`);
    return { range: all, what: 'the totals of traffic' };
  }
  const structure = await structureOf(engine, trace, method);
  const seen = { scope: {}, structure };
  if (hasWindow) return { range: { startNs: from ?? 0, endNs: to ?? all.endNs }, what: 'the window', seen };
  const loop = pickLoop(structure.loops, options.loop);
  const window = view.window && !options.loop && !info.excerpt ? overlap(view.window, all) : undefined;
  if (window && lengthOf(window) > 0 && suitsLink(window, view, loop?.representative ?? all, info.durationNs))
    return { range: window, what: 'the view’s window', seen };
  if (!loop) return { range: all, what: `${streamed ? 'the middle of ' : ''}the trace, which has no loop,`, seen };
  const { startNs, endNs, firstIteration, iterations } = loop.representative;
  if ((streamed || !options.loop) && coverage(info, loop.representative) !== 'all')
    return { range: all, what: 'the excerpt', seen };
  const [first, last] = [firstIteration + 1, firstIteration + iterations].map(formatCount);
  const which = iterations === 1 ? `iteration ${first}` : `iterations ${first} to ${last}`;
  return { range: { startNs, endNs }, what: `${which} of ${formatCount(loop.iterations)},`, seen };
}

function lanesOfRanks({ lanes, rankCount }: TraceInfo, stretches: [number, number][]): number[] {
  const missing = stretches.flat().find((rank) => rank >= rankCount);
  if (missing !== undefined)
    throw new Error(`There is no rank ${missing}. The trace has ${counted(rankCount, 'rank')}.`);
  const isWanted = (rank: number) => stretches.some(([first, last]) => rank >= first && rank <= last);
  return [...lanes.keys()].filter((lane) => isWanted(lanes[lane].rank));
}

function describe(url: string, { range, leftOut }: Link, part: Part): string[] {
  const lengthNs = range.endNs - range.startNs;
  const isPart = range.startNs > part.range.startNs && range.endNs < part.range.endNs;
  const when = lengthNs > 0 ? ` from ${describeRange(range)} (${formatDuration(lengthNs)})` : '';
  return [
    `${counted(url.length, 'character')}. It carries ${isPart ? 'part of ' : ''}${part.what}${when}.`,
    leftOut.length > 0 ? `Left out: ${leftOut.join('; ')}.` : 'Nothing in it is left out.',
  ];
}

export async function link(paths: string[], options: LinkOptions): Promise<void> {
  const { base = '', limit, depth, resolution: resolutionNs, without } = options;
  const { inputs } = findInputs(paths);
  const engine = startEngine();
  let text: string;
  try {
    const opened = await openWithView(engine, inputs, options, 'The link has no findings.');
    const { view: stored, recorded, seen: trace, warnings } = opened;
    const { handle, info } = trace;
    const lanes = options.ranks && lanesOfRanks(info, options.ranks);
    const part = await choosePart(engine, trace, stored, options);
    const { range, seen } = part;
    const view = viewToStore(stored, recorded, range);
    const room = { mostCharacters: payloadRoom(base, limit), asAsked: !options.fit };
    const made = await engine.link(handle, { range, view, seen, lanes, depth, resolutionNs, without, ...room });
    const url = made.payload && dataLink(base, made.payload);
    if (!url || !made.fits) {
      const has = url ? ` With all that was asked for it has ${formatCount(url.length)}.` : '';
      const advice = options.fit ? 'Raise --limit' : 'Raise --limit, leave out more';
      throw new Error(
        `The link does not fit in ${counted(limit, 'character')}.${has} ${advice}, or send a file from "strobe export".`,
      );
    }
    warnings.push(...warningsOfPart(info, stored, made.range, options.method));
    if (!base) {
      const how =
        'Paste it into the URL box of any Strobe, or give the address of one with --base or STROBE_PUBLIC_URL';
      warnings.push(`The link has no address. ${how}.`);
    }
    progressLine.clear();
    const lines = [...describe(url, made, part), ...warnings.map((warning) => `Warning: ${warning}`)];
    if (!options.json) process.stderr.write(`${lines.map(printable).join('\n')}\n`);
    const { leftOut } = made;
    text = options.json ? JSON.stringify({ url, characters: url.length, ...made.range, leftOut, warnings }) : url;
  } finally {
    progressLine.clear();
  }
  printAndExit(text);
}
