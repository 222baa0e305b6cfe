/** All that an excerpt cannot tell, or tells differently from its whole trace. The page and the report both say it. */
import type { Lack } from './excerpt';
import type { Trace } from './trace';

/** The warning of a trace that lacks lanes but is no excerpt: the totals in a link, or a cut of such an excerpt. */
export const LANES_LEFT_OUT = 'left-out';

type Limited = Pick<Trace, 'excerpt' | 'diagnostics'>;

export function lacks({ excerpt, diagnostics }: Limited, what: Lack): boolean {
  if (excerpt?.lacks?.includes(what)) return true;
  return (what === 'ranks' || what === 'lanes') && diagnostics.some(({ code }) => code === LANES_LEFT_OUT);
}

export const lacksLanes = (trace: Limited): boolean => lacks(trace, 'ranks') || lacks(trace, 'lanes');

interface Limit {
  /** The ids of panels, and `criticalPath`. */
  topics: string[];
  holds(trace: Limited): boolean;
  text: string;
}

const always = ({ excerpt }: Limited): boolean => excerpt !== undefined;
const wasStreamed = ({ excerpt }: Limited): boolean => excerpt?.digest.streamed === true;
const NO_STREAMED_FINDINGS =
  'Findings take the whole trace in memory, and this one was streamed. Save a cut and open that, or raise the memory budget.';
const without = (what: Lack) => (trace: Limited) => lacks(trace, what);

/** Any figure would be wrong. */
const REFUSALS: Limit[] = [
  { topics: ['findings'], holds: wasStreamed, text: NO_STREAMED_FINDINGS },
  { topics: ['clocks'], holds: always, text: 'Clocks are compared and aligned on the messages of the whole run.' },
  {
    topics: ['criticalPath'],
    holds: without('ranks'),
    text: 'The critical path may cross any rank, and some were left out.',
  },
  {
    topics: ['placement'],
    holds: without('ranks'),
    text: 'A placement takes the traffic of all ranks, and some were left out.',
  },
  { topics: ['cell'], holds: without('events'), text: 'The figures of a Cell come from events, which were left out.' },
];

const CAVEATS: Limit[] = [
  {
    topics: ['loops', 'iterations'],
    holds: wasStreamed,
    text: 'Loops were found, and their representative parts chosen and measured, on a sample of the lanes.',
  },
  {
    topics: ['waits', 'criticalPath'],
    holds: wasStreamed,
    text: 'A message or collective whose other end lies far outside the window is not followed.',
  },
  {
    topics: ['profile', 'flame', 'bursts', 'phases', 'events', 'system', 'cell', 'gpu'],
    holds: lacksLanes,
    text: 'The lanes that were left out are not counted.',
  },
  { topics: ['gpu'], holds: lacksLanes, text: 'A GPU seems idle while a stream that was left out runs.' },
  { topics: ['gpu'], holds: without('depth'), text: 'Kernels cannot be charged to operators that were left out.' },
  { topics: ['cell'], holds: lacksLanes, text: 'An SPE seems idle while one of them runs on it.' },
  {
    topics: ['traffic'],
    holds: without('ranks'),
    text: 'Messages of the ranks that were left out are missing, so totals and shares are not those of the run.',
  },
  {
    topics: ['efficiency'],
    holds: without('ranks'),
    text: 'The factors compare only the ranks that were kept, so they are not those of the run.',
  },
  {
    topics: ['efficiency', 'traffic', 'waits', 'criticalPath'],
    holds: (trace) => lacks(trace, 'lanes') && !lacks(trace, 'ranks'),
    text: 'The threads that were left out are not counted.',
  },
  {
    topics: ['waits'],
    holds: without('ranks'),
    text: 'Waits for the ranks that were left out are missed, so a rank may be blamed for a delay that it only passed on.',
  },
  { topics: ['waits'], holds: always, text: 'Causes are followed back only to the start of the excerpt.' },
  { topics: ['wakePath'], holds: always, text: 'A wait that ends after the excerpt is not followed to its waker.' },
  {
    topics: ['wakePath'],
    holds: lacksLanes,
    text: 'The threads that were left out are not listed, and a path stops at them.',
  },
  { topics: ['placement'], holds: always, text: 'The placement is for the traffic of the excerpt alone.' },
  { topics: ['phases'], holds: always, text: 'The signal is of the excerpt, which may be too short to show a period.' },
  {
    topics: ['profile', 'flame', 'selection', 'waits', 'criticalPath'],
    holds: without('depth'),
    text: 'The time of the functions that were left out counts as their callers’ own.',
  },
  {
    topics: ['profile', 'flame', 'selection', 'waits', 'bursts', 'system', 'cell', 'events', 'wakePath', 'gpu'],
    holds: without('times'),
    text: 'Times are rounded, so short durations are not exact.',
  },
];

const textsOf = (limits: Limit[], trace: Limited, topic: string): string[] =>
  limits.filter(({ topics, holds }) => topics.includes(topic) && holds(trace)).map(({ text }) => text);

/** Why a trace can say nothing on a topic, if so. */
export const refusalOf = (trace: Limited, topic: string): string | undefined => textsOf(REFUSALS, trace, topic)[0];

/** Sentences on how to read what it says on a topic. */
export const caveatsOf = (trace: Limited, topic: string): string[] => textsOf(CAVEATS, trace, topic);

/** Why an empty list of findings does not mean a healthy run, if so. */
export function whyNoFindings(trace: Limited): string | undefined {
  if (wasStreamed(trace)) return NO_STREAMED_FINDINGS;
  if (trace.excerpt) return trace.diagnostics.find(({ code }) => code === 'bad-digest')?.message;
  return lacksLanes(trace) ? 'Findings take the whole run, and a part of it was left out.' : undefined;
}
