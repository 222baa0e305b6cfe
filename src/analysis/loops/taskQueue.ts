/** A worker that fetches tasks repeats its calls, but the run has no iterations: no other lane keeps step with it. */
import type { Trace } from '../../model/trace';
import { onlyPeer } from './alphabet';
import type { Chain } from './chains';
import { countSpans, type Sequence } from './sequence';
import { medianOf } from './statistics';

/** Turns that are as steady as this have a period, whoever else takes part. */
const STEADY_JITTER = 0.1;
/** A partner keeps step if its number of calls per turn typically varies by no more than this share. */
const IN_STEP = 0.08;
/** A worker's turn is a few calls: ask, receive, answer. */
const LONGEST_TURN = 16;
const SAMPLED_TURNS = 64;

export function isTaskQueue(trace: Trace, sequence: Sequence, { marks, jitter }: Chain): boolean {
  const middle = (marks.length - 1) >> 1;
  if (jitter <= STEADY_JITTER || marks[middle + 1] - marks[middle] > LONGEST_TURN) return false;
  const turn = [...sequence.tokens.subarray(marks[middle], marks[middle + 1])];
  if (turn.some((token) => trace.names[sequence.names[token]].category === 'collective')) return false;
  const partners = new Set(turn.map((token) => sequence.peers[token]).filter((peers) => peers !== 0));
  const batch = partners.size === 1 ? trace.batches[onlyPeer([...partners][0])] : undefined;
  if (!batch) return false;
  const { startNs } = sequence;
  const calls = (i: number) =>
    countSpans(batch, batch.rows, { startNs: startNs[marks[i]], endNs: startNs[marks[i + 1]] });
  const usual = medianOf(0, marks.length - 1, calls, SAMPLED_TURNS);
  return medianOf(0, marks.length - 1, (i) => Math.abs(calls(i) - usual), SAMPLED_TURNS) > IN_STEP * usual;
}
