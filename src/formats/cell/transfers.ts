/** Pairs what takes two records: a DMA command with its wait, and a mailbox write with its read. */
import { DMA_TAGS, MAILBOXES } from '../../model/cell';
import { PENDING, type Tape, WORD } from './tape';

/** Of each tag: its directions, and the moment of its first pending command. */
const TAG_WIDTH = 3;
/** Of each waiting end: its actor, its moment and its duration. */
const END_WIDTH = 4;

/** The ends of one mailbox's words that wait for their other ends: all writes, or all reads. */
interface Queue {
  areReads: boolean;
  ends: number[];
  first: number;
}

export class Transfers {
  /** By context's actor. */
  private readonly tags = new Map<number, { mask: number; pending: Float64Array }>();
  private readonly queues = new Map<number, Queue>();
  /** A bit for each tag that any command has. */
  usedTags = 0;

  constructor(private readonly tape: Tape) {}

  command(context: number, tag: number, direction: number, run: number, ticks: number): void {
    let tags = this.tags.get(context);
    if (!tags) {
      tags = { mask: 0, pending: new Float64Array(DMA_TAGS * TAG_WIDTH) };
      this.tags.set(context, tags);
    }
    const at = tag * TAG_WIDTH;
    if (tags.pending[at] === 0) {
      tags.pending[at + 1] = run;
      tags.pending[at + 2] = ticks;
    }
    tags.pending[at] |= direction;
    tags.mask |= 1 << tag;
    this.usedTags |= 1 << tag;
  }

  wait(context: number, mask: number, run: number, ticks: number): void {
    const tags = this.tags.get(context);
    if (!tags) return;
    for (let left = tags.mask & mask; left !== 0; left &= left - 1) {
      const tag = 31 - Math.clz32(left & -left);
      const at = this.tape.add(PENDING, 6);
      const { numbers } = this.tape;
      numbers[at] = tag;
      for (let i = 0; i < TAG_WIDTH; i++) numbers[at + 1 + i] = tags.pending[tag * TAG_WIDTH + i];
      numbers[at + 4] = run;
      numbers[at + 5] = ticks;
      tags.pending[tag * TAG_WIDTH] = 0;
    }
    tags.mask &= ~mask;
  }

  /** One end of a word. Either may be recorded first, since both are recorded only when their call returns. */
  word(context: number, box: number, isRead: boolean, actor: number, run: number, ticks: number, duration: number) {
    const key = context * MAILBOXES.length + box;
    let queue = this.queues.get(key);
    if (!queue) {
      queue = { areReads: isRead, ends: [], first: 0 };
      this.queues.set(key, queue);
    }
    const { ends, first } = queue;
    if (first === ends.length || queue.areReads === isRead) {
      queue.areReads = isRead;
      ends.push(actor, run, ticks, duration);
      return;
    }
    const at = this.tape.add(WORD, 8);
    const { numbers } = this.tape;
    const own = isRead ? at + 4 : at + 1;
    const other = isRead ? at + 1 : at + 4;
    numbers[at] = box;
    numbers[own] = actor;
    numbers[own + 1] = run;
    numbers[own + 2] = ticks;
    for (let i = 0; i < 3; i++) numbers[other + i] = ends[first + i];
    numbers[at + 7] = isRead ? duration : ends[first + 3];
    queue.first += END_WIDTH;
    if (queue.first < ends.length) return;
    ends.length = 0;
    queue.first = 0;
  }

  get unpairedWords(): number {
    return [...this.queues.values()].reduce((sum, { ends, first }) => sum + (ends.length - first) / END_WIDTH, 0);
  }
}
