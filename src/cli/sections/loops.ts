import type { Loop, Structure } from '../../engine/api';
import { counted, formatCount, formatShare } from '../../model/quantities';
import { formatDuration } from '../../model/time';
import { printable, table } from '../terminal';
import { headed, type Section } from './section';

const METHOD_NAMES: Record<Loop['method'], string> = {
  sequence: 'the order of calls',
  signal: 'the signal',
  published: 'the published method',
  user: 'your choice',
  steps: 'the program’s step markers',
};

/** Shares and errors keep a hundredth of a percentage point. */
const rounded = (fraction: number): number => Math.round(fraction * 1e4) / 1e4;

function toJson({ representative: part, ...loop }: Loop): object {
  return {
    iterations: loop.iterations,
    periodNs: Math.round(loop.periodNs),
    startNs: Math.round(loop.startNs),
    endNs: Math.round(loop.endNs),
    method: loop.method,
    confidence: rounded(loop.confidence),
    evidence: loop.evidence,
    rhythms: loop.rhythms,
    representative: {
      startNs: Math.round(part.startNs),
      endNs: Math.round(part.endNs),
      firstIteration: part.firstIteration,
      iterations: part.iterations,
      durationError: rounded(part.durationError),
      shares: Object.fromEntries(
        part.shares.map((share) => [share.category, { part: rounded(share.part), loop: rounded(share.loop) }]),
      ),
      spans: part.spans,
      shareOfSpans: rounded(part.shareOfSpans),
    },
    inner: loop.inner.map(toJson),
  };
}

const percent = (fraction: number): string => `${(100 * fraction).toFixed(1)}%`;

function representativeRows({ representative: part }: Loop): string[][] {
  const [first, last] = [part.firstIteration + 1, part.firstIteration + part.iterations].map(formatCount);
  const which = part.iterations === 1 ? `iteration ${first}` : `iterations ${first} to ${last}`;
  const compute = part.shares.find(({ category }) => category === 'compute');
  const duration = `${percent(Math.abs(part.durationError))} ${part.durationError < 0 ? 'shorter' : 'longer'} than the mean`;
  const range = `${formatDuration(part.startNs)} to ${formatDuration(part.endNs)}`;
  return [
    ['Representative', `${which}, ${range}, ${formatShare(part.shareOfSpans)} of the loop's spans`],
    [
      'Its error',
      compute ? `${duration}; ${percent(compute.part)} compute against ${percent(compute.loop)}` : duration,
    ],
  ];
}

function loopLines(loop: Loop, label: string): string[] {
  const range = `from ${formatDuration(loop.startNs)} to ${formatDuration(loop.endNs)}`;
  const rows = [
    ['Found by', `${METHOD_NAMES[loop.method]}, with ${formatShare(loop.confidence)} confidence`],
    ['Evidence', printable(loop.evidence)],
    ...(loop.rhythms.length > 0
      ? [['Rhythms', `every ${loop.rhythms.map(formatCount).join(' and ')} iterations`]]
      : []),
    ...representativeRows(loop),
  ];
  return headed(`${label}: ${counted(loop.iterations, 'iteration')} of ${formatDuration(loop.periodNs)}, ${range}`, [
    ...table(rows, 2),
    ...loop.inner.flatMap((inner) => loopLines(inner, 'Inner loop')),
  ]);
}

function toLines({ loops, reason }: Structure): string[] {
  if (loops.length === 0) return headed('Loops: no periodic structure', reason ? [printable(reason)] : []);
  return headed(
    'Loops',
    loops.flatMap((loop, i) => loopLines(loop, `Loop ${i + 1}`)),
  );
}

export const loopsSection: Section = {
  applies: ({ counts, excerpt }) => counts.spans > 0 || excerpt !== undefined,
  async compute(subject) {
    const structure = await subject.structure();
    return { json: structure.loops.map(toJson), lines: () => toLines(structure) };
  },
};
