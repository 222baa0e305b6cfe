import { grown } from '../../model/columns';
import type { AlltoallBytes, PredictedTraffic } from '../../model/predictedTraffic';
import type { Blocks } from './blocks';
import type { Group } from './group';
import type { Budgets } from './limits';

const FNV_START = 2166136261;

const mix = (hash: number, word: number): number => Math.imul(hash ^ word, 16777619);

const sum = (values: Float64Array): number => values.reduce((total, value) => total + value, 0);

export class Tally {
  received = 0;
  /** By sender and then by receiver. */
  private readonly rowOfPair: Map<number, number>[];
  private pairCount = 0;
  private messages = new Float64Array(64);
  private bytes = new Float64Array(64);
  private readonly sendHash: Uint32Array;
  private readonly collectives = new Map<string, Float64Array>();
  private collectiveBytes = 0;
  private readonly alltoall = new Map<Group, AlltoallBytes>();

  constructor(
    private readonly rankCount: number,
    private readonly budgets: Budgets,
  ) {
    this.rowOfPair = Array.from({ length: rankCount }, () => new Map());
    this.sendHash = new Uint32Array(rankCount).fill(FNV_START);
  }

  addSend(source: number, target: number, tag: number, bytes: number): void {
    const row = this.rowOfPair[source].get(target) ?? this.addPair(source, target);
    this.messages[row]++;
    this.bytes[row] += bytes;
    this.sendHash[source] = mix(mix(mix(this.sendHash[source], target), tag), bytes);
  }

  addCollective(name: string, rank: number, bytes: number): void {
    const calls = this.collectives.get(name) ?? new Float64Array(this.rankCount);
    this.collectives.set(name, calls);
    calls[rank]++;
    this.collectiveBytes += bytes;
  }

  addAlltoall(group: Group, member: number, blocks: Blocks): void {
    const { ranks, size } = group;
    const tally = this.alltoall.get(group) ?? { ranks, even: new Float64Array(size), uneven: new Map() };
    this.alltoall.set(group, tally);
    if (blocks.evenBytes !== undefined) {
      tally.even[member] += blocks.evenBytes;
      return;
    }
    if (!tally.uneven.has(member)) this.budgets.alltoallPairs.take(size);
    const row = tally.uneven.get(member) ?? new Float64Array(size);
    tally.uneven.set(member, row);
    for (let peer = 0; peer < size; peer++) row[peer] += blocks.bytesOf(peer);
  }

  finish(): PredictedTraffic {
    const { pairCount, collectives, collectiveBytes, sendHash } = this;
    const [source, target] = [new Int32Array(pairCount), new Int32Array(pairCount)];
    const pairs = { source, target, messages: new Float64Array(pairCount), bytes: new Float64Array(pairCount) };
    let pair = 0;
    for (const [sender, rows] of this.rowOfPair.entries()) {
      for (const [receiver, row] of [...rows].sort(([a], [b]) => a - b)) {
        source[pair] = sender;
        target[pair] = receiver;
        pairs.messages[pair] = this.messages[row];
        pairs.bytes[pair++] = this.bytes[row];
      }
    }
    return {
      messages: sum(pairs.messages),
      bytes: sum(pairs.bytes),
      collectiveCalls: sum(Float64Array.from(collectives.values(), sum)),
      collectiveBytes,
      mostPartners: this.rowOfPair.reduce((most, rows, rank) => Math.max(most, rows.size - Number(rows.has(rank))), 0),
      unreceived: sum(pairs.messages) - this.received,
      pairs,
      collectives,
      alltoall: [...this.alltoall.values()],
      sendHash,
    };
  }

  private addPair(source: number, target: number): number {
    this.budgets.pairs.take(1);
    if (this.pairCount === this.bytes.length)
      [this.messages, this.bytes] = [grown(this.messages, 0), grown(this.bytes, 0)];
    this.rowOfPair[source].set(target, this.pairCount);
    return this.pairCount++;
  }
}
