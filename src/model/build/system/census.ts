/** Joins what the chunks have met: subjects, labels and stacks. Its cost follows those, not the records. */
import type { TimeRange } from '../../scope';
import type { Loss } from '../../system';
import { NONE } from '../../trace';
import type { Chunk, Segment } from './chunk';
import { SubjectTable } from './subjectTable';

/** A chunk, with tables from its own numbers to the census's. */
export interface NumberedChunk {
  kept: number;
  segments: Segment[];
  subjects: Int32Array;
  labels: Int32Array;
  stacks: Int32Array;
}

export class SystemCensus {
  readonly subjects = new SubjectTable();
  readonly labels: string[] = [];
  readonly labelUses: number[] = [];
  readonly stacks: number[][] = [];
  /** With subjects for lanes. */
  readonly losses: Loss[] = [];
  /** By host: a bit for each kind of record that it has. */
  readonly kinds: number[] = [];
  /** By host: from its first record to its last. */
  readonly extents: TimeRange[] = [];
  readonly chunks: NumberedChunk[] = [];
  private readonly labelNumbers = new Map<string, number>();
  private readonly stackNumbers = new Map<string, number>();

  /** Chunks must come in the plan's order. Returns the census's number for each of its subjects. */
  add(chunk: Chunk): Int32Array {
    const labels = new Int32Array(chunk.labels.length);
    for (let i = 0; i < labels.length; i++) labels[i] = this.addLabel(chunk.labels[i], chunk.labelUses[i]);
    const stacks = Int32Array.from(chunk.stacks, (stack) => this.addStack(stack.map((label) => labels[label])));
    const subjects = this.addSubjects(chunk, labels);
    for (const loss of chunk.losses) this.losses.push({ ...loss, lane: subjects[loss.lane] });
    for (const segment of chunk.segments) {
      this.kinds[segment.host] |= segment.kinds;
      this.widen(segment.host, segment);
    }
    this.chunks.push({ kept: chunk.kept, segments: chunk.segments, subjects, labels, stacks });
    return subjects;
  }

  /** Notes that a host has records between two times. */
  widen(host: number, { minNs, maxNs }: Pick<Segment, 'minNs' | 'maxNs'>): void {
    const { startNs = minNs, endNs = maxNs } = this.extents[host] ?? {};
    this.extents[host] = { startNs: Math.min(startNs, minNs), endNs: Math.max(endNs, maxNs) };
  }

  private addLabel(text: string, uses: number): number {
    let label = this.labelNumbers.get(text);
    if (label === undefined) {
      label = this.labels.push(text) - 1;
      this.labelUses.push(0);
      this.labelNumbers.set(text, label);
    }
    this.labelUses[label] |= uses;
    return label;
  }

  private addStack(labels: number[]): number {
    const key = labels.join();
    if (!this.stackNumbers.has(key)) this.stackNumbers.set(key, this.stacks.push(labels) - 1);
    return this.stackNumbers.get(key) as number;
  }

  private addSubjects({ subjects: own }: Chunk, labels: Int32Array): Int32Array {
    const numbers = new Int32Array(own.id.length);
    for (let i = 0; i < numbers.length; i++) {
      const subject = this.subjects.find(own.host[i], own.kind[i], own.id[i]);
      const all = this.subjects.columns;
      numbers[i] = subject;
      all.records[subject] += own.records[i];
      all.runNs[subject] += own.runNs[i];
      if (own.pid[i] !== NONE) all.pid[subject] = own.pid[i];
      if (own.name[i] === NONE || own.nameNs[i] < all.nameNs[subject]) continue;
      all.name[subject] = labels[own.name[i]];
      all.nameNs[subject] = own.nameNs[i];
    }
    return numbers;
  }
}
