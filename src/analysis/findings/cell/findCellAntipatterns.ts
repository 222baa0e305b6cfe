/** The ways in which Cell programs lose time. `docs/cell.md` has each rule. */
import { counted, formatShare } from '../../../model/quantities';
import type { Task } from '../../../model/task';
import type { Trace } from '../../../model/trace';
import { cell } from '../../cell/cell';
import { ANTIPATTERNS, type Antipattern, type CellReport, heavilyTraced } from '../../cell/results';
import type { Inquiry } from '../finder';
import type { Finding } from '../finding';
import { laneNames } from '../wording';
import { misalignedDma, singleBuffered, smallDma } from './dmaRules';
import { imbalance, oversubscription, startupCost } from './machineRules';
import { type Rule, settingsFor } from './rule';
import { lockContention, mailboxStall, serialDacs } from './waitRules';

/** A cause comes before its effect, which it then precedes at equal cost. */
const RULES: Record<Antipattern, Rule> = {
  'serial-dacs': serialDacs,
  'mailbox-stall': mailboxStall,
  'single-buffered-dma': singleBuffered,
  'small-dma': smallDma,
  'misaligned-dma': misalignedDma,
  oversubscription,
  'lock-contention': lockContention,
  'spe-imbalance': imbalance,
  'startup-cost': startupCost,
};

/** `how` gives nothing if the trace does not bear the link out. */
interface Link {
  cause: Antipattern;
  effect: Antipattern;
  how(report: CellReport): string | undefined;
}

const LINKS: Link[] = [
  {
    cause: 'serial-dacs',
    effect: 'mailbox-stall',
    how: ({ calls, dacs, time }) => {
      const lane = dacs.waits.longest?.lane;
      const serves = calls.some((row) => row.lane === lane && row.kind === 'mailbox');
      return serves && time.threads.some((thread) => thread.lane === lane)
        ? 'the thread that waits for DaCS also serves the mailboxes'
        : undefined;
    },
  },
  { cause: 'small-dma', effect: 'single-buffered-dma', how: () => 'every small command pays a whole round trip' },
  { cause: 'misaligned-dma', effect: 'single-buffered-dma', how: () => 'a slower transfer makes each wait longer' },
  {
    cause: 'oversubscription',
    effect: 'lock-contention',
    how: ({ locks: [{ holderSwitches }] }) =>
      holderSwitches > 0
        ? `a context loses its SPE while it holds the lock, ${counted(holderSwitches, 'time')}`
        : undefined,
  },
];

function tracingOverhead(trace: Trace, report: CellReport, { ranges }: Inquiry): Finding[] {
  const heavy = heavilyTraced(report);
  if (heavy.length === 0) return [];
  const [{ lane, tracingShare, records }] = heavy;
  const all = [...report.time.contexts, ...report.time.threads];
  const costNs = all.reduce((sum, time) => sum + time.tracingShare * time.activeNs, 0);
  const workNs = all.reduce((sum, { activeNs, ns }) => sum + activeNs - ns.idle, 0);
  const others = heavy.length > 1 ? `, and over a tenth of ${counted(heavy.length - 1, 'other lane')}` : '';
  const { firstNs, lastNs } = trace.lanes[lane];
  const startNs = Math.max(firstNs, ranges[0].startNs);
  const window = { startNs, endNs: Math.min(lastNs, ranges[ranges.length - 1].endNs) };
  return [
    {
      id: 'tracing-overhead',
      title: 'Writing the trace distorts the run',
      share: costNs / Math.max(costNs, workNs),
      evidence: `${counted(records, 'record')} take ${formatShare(tracingShare)} of ${laneNames(trace, [lane])}${others}. Short DMA waits hide behind that time.`,
      advice: 'An untraced run does not lose this time. Record again with fewer groups of events.',
      view: { label: 'Show the lane', window, lanes: [lane], panel: 'cell', settings: settingsFor('tracing') },
    },
  ];
}

export function* findCellAntipatterns(inquiry: Inquiry): Task<Finding[]> {
  const { trace, ranges, lanes } = inquiry;
  const report = yield* cell(trace, { scope: { ranges, lanes } });
  if (!report) return [];
  const found = new Map<Antipattern, Finding>();
  for (const id of Object.keys(RULES) as Antipattern[]) {
    const measure = report.measures[id];
    const finding = measure >= ANTIPATTERNS[id].threshold ? RULES[id](report, trace, measure) : undefined;
    if (finding) found.set(id, { id, ...finding });
  }
  for (const link of LINKS) {
    const [cause, effect] = [found.get(link.cause), found.get(link.effect)];
    const how = cause && effect && link.how(report);
    if (!how) continue;
    cause.evidence += ` This is a cause of “${effect.title}”: ${how}.`;
    effect.evidence += ` One cause is “${cause.title}”.`;
  }
  return [...found.values(), ...tracingOverhead(trace, report, inquiry)];
}
