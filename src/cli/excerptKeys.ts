/** What an excerpt's limits mean for the keys of a report. */
import type { TraceInfo } from '../engine/api';
import { caveatsOf, refusalOf } from '../model/excerptLimits';
import { pushTo } from '../model/lists';
import type { ReportKey } from './reportSections';
import type { KeyLimit } from './sections/section';

/** Any other key is its own topic. */
const TOPICS: Partial<Record<ReportKey, string>> = {
  callTree: 'flame',
  callers: 'flame',
  matrix: 'traffic',
  internalMatrix: 'traffic',
  samples: 'events',
  cpu: 'system',
  threadStates: 'system',
  io: 'system',
  syscalls: 'system',
  irq: 'system',
  block: 'system',
  clock: 'clocks',
};

const topicOf = (key: ReportKey): string => TOPICS[key] ?? key;

/** The keys that the trace can give, and each limit with the keys that it touches. */
export function limitKeys(info: TraceInfo, asked: ReportKey[]): { keys: ReportKey[]; limits: KeyLimit[] } {
  const keysOfMessage = new Map<string, string[]>();
  for (const key of asked) {
    const refusal = refusalOf(info, topicOf(key));
    for (const message of refusal ? [`Not given. ${refusal}`] : caveatsOf(info, topicOf(key))) {
      pushTo(keysOfMessage, message, key);
    }
  }
  return {
    keys: asked.filter((key) => !refusalOf(info, topicOf(key))),
    limits: Array.from(keysOfMessage, ([message, keys]) => ({ keys, message })),
  };
}
