import { DMA_TAGS } from '../../model/cell';
import type { Records } from './records';
import { CACHE_LINE_BYTES, type CellDma, type CellInstance, type DmaBin, type DmaCommands } from './results';
import { addWait, Examples, noWaits, type Within } from './tallies';

/** A wait that begins this soon after its command, the command's record aside, had no work before it. */
const AT_ONCE_NS = 1000;
const ALIGNMENTS = Math.log2(CACHE_LINE_BYTES) + 1;
/** Bin 0 is for empty commands, and bin n for sizes of n bits. */
const SIZE_BINS = 33;

class Commands {
  count = 0;
  private bytes = 0;
  private readonly examples = new Examples<CellInstance & { bytes: number }>();

  add({ lane, endNs }: Records, bytes: number): void {
    this.count++;
    this.bytes += bytes;
    if (this.examples.wantsNext()) this.examples.keep({ lane, startNs: endNs, endNs, bytes });
  }

  result(): DmaCommands {
    return { count: this.count, bytes: this.bytes, examples: this.examples.byTime() };
  }
}

/** Hears the DMA commands and tag waits of one context after another. */
export class DmaTally {
  private gets = 0;
  private puts = 0;
  private readonly bySize = Array.from({ length: SIZE_BINS }, () => new Commands());
  private readonly byAlignment = Array.from({ length: ALIGNMENTS }, () => new Commands());
  private readonly small = new Commands();
  private readonly misaligned = new Commands();
  private readonly waits = noWaits();
  private readonly bareWaits = noWaits();
  private readonly bareExamples = new Examples<CellInstance>();
  /** A bit for each tag, and by tag the time and the run of its newest command. */
  private pending = 0;
  private readonly newestNs = new Float64Array(DMA_TAGS);
  private readonly newestRun = new Int32Array(DMA_TAGS);

  constructor(
    private readonly within: Within,
    private readonly recordNs: number,
  ) {}

  startLane(): void {
    this.pending = 0;
  }

  /** Commands and waits outside the scope's runs still change what is pending. */
  command(record: Records, run: number, isInScope: boolean): void {
    const tag = record.number('tag');
    const bytes = record.number('size');
    if (!(tag >= 0 && tag < DMA_TAGS)) return;
    this.pending |= 1 << tag;
    this.newestNs[tag] = record.endNs;
    this.newestRun[tag] = run;
    if (!isInScope || !this.within.has(record.endNs) || !(bytes >= 0 && bytes < 2 ** 32)) return;
    if (record.call.reads) this.gets++;
    else this.puts++;
    this.bySize[32 - Math.clz32(bytes)].add(record, bytes);
    if (bytes < CACHE_LINE_BYTES) this.small.add(record, bytes);
    const ea = record.lowByte('ea');
    const ls = record.lowByte('ls');
    if (Number.isNaN(ea) && Number.isNaN(ls)) return;
    const bits = ea | ls | CACHE_LINE_BYTES;
    const alignment = bits & -bits;
    this.byAlignment[31 - Math.clz32(alignment)].add(record, bytes);
    if (bytes >= CACHE_LINE_BYTES && alignment < CACHE_LINE_BYTES) this.misaligned.add(record, bytes);
  }

  wait(record: Records, run: number, isInScope: boolean): void {
    const { lane, startNs, endNs } = record;
    const before = this.pending;
    this.pending &= ~record.number('mask');
    if (!isInScope) return;
    addWait(this.waits, this.within, lane, startNs, endNs);
    if (before === 0 || this.pending !== 0) return;
    let newest = 31 - Math.clz32(before);
    for (let left = before; left !== 0; left &= left - 1) {
      const tag = 31 - Math.clz32(left & -left);
      if (this.newestNs[tag] > this.newestNs[newest]) newest = tag;
    }
    if (this.newestRun[newest] !== run || startNs - this.newestNs[newest] > AT_ONCE_NS + this.recordNs) return;
    if (addWait(this.bareWaits, this.within, lane, startNs, endNs) && this.bareExamples.wantsNext()) {
      this.bareExamples.keep({ lane, startNs, endNs });
    }
  }

  result(): CellDma {
    const sizes = this.bySize.map(
      (bin, bits): DmaBin => ({ least: Math.floor(2 ** (bits - 1)), most: 2 ** bits - 1, ...bin.result() }),
    );
    const occurs = ({ count }: DmaBin) => count > 0;
    return {
      gets: this.gets,
      puts: this.puts,
      bySize: sizes.slice(sizes.findIndex(occurs), sizes.findLastIndex(occurs) + 1),
      byAlignment: this.byAlignment.map((bin, bits) => ({ least: 2 ** bits, most: 2 ** bits, ...bin.result() })),
      small: this.small.result(),
      misaligned: this.misaligned.result(),
      waits: this.waits,
      bareWaits: { ...this.bareWaits, examples: this.bareExamples.byTime() },
    };
  }
}
