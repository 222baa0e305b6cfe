/** Reads a Cell listing, which `docs/cell.md` specifies. */
import type { Source } from '../../io/source';
import { splitPath } from '../../io/text';
import { DMA_TAGS } from '../../model/cell';
import type { FaultLog } from '../../model/diagnostics';
import { formatDuration } from '../../model/time';
import { NONE } from '../../model/trace';
import { RecordOrder } from './alignment';
import { BAD_FIELDS, BAD_LINE, CUT_LINE, LARGE_SLACK, LATE_HEADER, LONG_SILENCE, UNPAIRED_WORDS } from './faults';
import { Headers } from './headers';
import { type CellPlan, planRecording } from './plan';
import { type Actor, MOST_FIELDS, Recording } from './recording';
import { Scanner, Words } from './scanner';
import type { ShapeNode } from './shapes';
import { isSpe } from './stays';
import { GETS, PUTS } from './tape';
import { Transfers } from './transfers';

const WRAP_TICKS = 2 ** 32;
/** A stamp further than this from the first is damaged. Sums of a few such times stay exact. */
const LONGEST_NS = 2 ** 50;
/** A stamp and a place in the order are taken within microseconds of each other. */
const MOST_LIKELY_SLACK_NS = 50_000;

const isId = (value: number): boolean => Number.isSafeInteger(value) && value >= 0;

class ListingReader {
  private readonly recording: Recording;
  private readonly transfers: Transfers;
  private readonly headers: Headers;
  private readonly order = new RecordOrder();
  private readonly words = new Words();
  private mostTicks = Number.NaN;
  /** The halves of the first stamp of the timebase. */
  private base?: { high: number; low: number };

  constructor(
    private readonly scanner: Scanner,
    private readonly faults: FaultLog,
  ) {
    this.recording = new Recording(faults);
    this.transfers = new Transfers(this.recording.tape);
    this.headers = new Headers(scanner);
  }

  readLine(): void {
    const { scanner, faults } = this;
    if (scanner.take('#')) {
      if (Number.isNaN(this.mostTicks)) this.headers.read();
      else if (this.headers.isKnown()) faults.report(LATE_HEADER, scanner.place());
      return;
    }
    const kind = scanner.take('spe:')
      ? 'context'
      : scanner.take('ppe:')
        ? 'thread'
        : scanner.take('kernel') && 'kernel';
    if (!(kind && this.readRecord(kind))) faults.report(scanner.isOpenEnded ? CUT_LINE : BAD_LINE, scanner.place());
  }

  plan(): CellPlan {
    const { recording, faults, transfers } = this;
    const { file } = this.scanner;
    const { all } = recording.stays;
    const hz = this.headers.timebaseHz();
    const alignment = this.order.align(all.length);
    const slackNs = (alignment.slack * 1e9) / hz;
    if (slackNs > MOST_LIKELY_SLACK_NS) {
      faults.report(LARGE_SLACK, { file, line: alignment.line, detail: `or before; by ${formatDuration(slackNs)}` });
    }
    for (const [run, stay] of all.entries()) {
      if (stay.end - stay.start - stay.local >= WRAP_TICKS) faults.report(LONG_SILENCE, { file, line: stay.line });
      stay.offset = alignment.offsets[run];
      if (Number.isNaN(stay.local)) continue;
      // Nothing later will tell, so what is still pending is shown until the context's last record.
      let later = stay.next;
      while (later !== NONE && Number.isNaN(all[later].local)) later = all[later].next;
      if (later === NONE) transfers.wait(stay.actor, ~0, run, stay.local);
    }
    faults.report(UNPAIRED_WORDS, { file }, transfers.unpairedWords);
    const { spes, isSimulated, ppeRecordNs, speRecordNs } = this.headers;
    return planRecording(recording, {
      title: file,
      creator: isSimulated ? 'a simulator, not by Cell hardware' : undefined,
      hz,
      baseTicks: (BigInt(this.base?.high ?? 0) << 32n) + BigInt(this.base?.low ?? 0),
      spes,
      usedTags: transfers.usedTags,
      bounds: alignment,
      facts: { timebaseHz: hz, isSimulated, ppeRecordNs, speRecordNs, slackTicks: alignment.slack },
      placeOf: ({ line }) => ({ file, line }),
    });
  }

  /** Changes nothing unless the whole line is sound. */
  private readRecord(kind: Actor['kind']): boolean {
    const { scanner, recording } = this;
    const id = kind === 'kernel' ? 0 : scanner.value();
    if (!isId(id) || !scanner.isAtBreak() || Number.isNaN(scanner.hex()) || !scanner.isAtBreak()) return false;
    const { high, low } = scanner;
    const isInstant = scanner.take('-');
    const duration = isInstant ? Number.NaN : scanner.decimal();
    const shape = scanner.isAtBreak() ? this.readShape() : undefined;
    if (!shape || (scanner.isOpenEnded && shape.name !== 'trace_end')) return false;
    if (Number.isNaN(this.mostTicks)) this.mostTicks = (LONGEST_NS * Math.min(1e9, this.headers.timebaseHz())) / 1e9;
    if (!(isInstant || duration <= this.mostTicks)) return false;

    let ticks = 0;
    if (kind !== 'context') {
      this.base ??= { high, low };
      ticks = (high - this.base.high) * WRAP_TICKS + (low - this.base.low);
    }
    if (kind === 'context' ? high !== 0 : Math.abs(ticks) > this.mostTicks) return false;
    const actor = recording.actor(kind, id);
    const run = kind === 'context' ? recording.stays.record(actor, low, scanner) : NONE;
    if (run !== NONE) {
      const stay = recording.stays.all[run];
      stay.hasEnded = shape.name === 'spe_end';
      ticks = stay.local;
    }
    this.order.add(run, ticks, scanner.line);
    recording.add(shape, actor, run, ticks, duration, scanner.position);
    if (!shape.isComplete || !this.interpret(shape, actor, run, ticks, duration || 0)) {
      this.faults.report(BAD_FIELDS, scanner.place());
    }
    return true;
  }

  /** The name and the fields, whose values go to `recording.values`. */
  private readShape(): ShapeNode | undefined {
    const { scanner, words } = this;
    const { shapes, values, texts } = this.recording;
    const name = scanner.word(words);
    if (name === NONE || !scanner.isAtBreak()) return undefined;
    let shape = shapes.named(words.texts[name]);
    for (let count = 0; !scanner.isAtEnd(); count++) {
      const key = scanner.word(words);
      const value = key !== NONE && scanner.take('=') ? scanner.value() : Number.NaN;
      if (!(Math.abs(value) <= 2 ** 64) || !scanner.isAtBreak() || count === MOST_FIELDS) return undefined;
      const isText = !Number.isSafeInteger(value);
      values[count] = isText ? texts.push(scanner.valueText()) - 1 : value;
      shape = shape.with(key, isText, words.texts);
    }
    return shape;
  }

  /** Returns false if a value makes no sense. */
  private interpret(shape: ShapeNode, actor: number, run: number, ticks: number, duration: number): boolean {
    const { recording, transfers, scanner } = this;
    const { values, stays } = recording;
    const { call, name } = shape;
    if (!call) return true;
    if (run !== NONE) {
      if (call.box !== undefined && name.startsWith('spu_')) {
        transfers.word(actor, call.box, call.reads === true, actor, run, ticks, duration);
      } else if (call.kind === 'dma') {
        if (shape.tag < 0 || !(values[shape.tag] >= 0 && values[shape.tag] < DMA_TAGS)) return false;
        transfers.command(actor, values[shape.tag], call.reads ? GETS : PUTS, run, ticks);
      } else if (call.kind === 'tagWait') {
        if (shape.mask < 0) return false;
        transfers.wait(actor, values[shape.mask], run, ticks);
      }
      return true;
    }
    if (shape.ctx < 0 || !isId(values[shape.ctx])) return !call.needs?.includes('ctx');
    const context = recording.actor('context', values[shape.ctx]);
    const spe = shape.spe < 0 || !isSpe(values[shape.spe]) ? NONE : values[shape.spe];
    if (name === 'switch_out') stays.switchOut(context, spe, ticks, scanner);
    else if (name === 'switch_in') {
      if (spe === NONE) return false;
      stays.switchIn(context, spe, ticks, scanner);
    } else if (call.kind === 'run') recording.actors[context].readyTicks ??= ticks - duration;
    else if (call.box !== undefined)
      transfers.word(context, call.box, call.reads === true, actor, run, ticks, duration);
    return true;
  }
}

export async function planListing(source: Source, faults: FaultLog): Promise<CellPlan> {
  const scanner = new Scanner(splitPath(source.path).name);
  const reader = new ListingReader(scanner, faults);
  await scanner.eachLine(source, () => reader.readLine());
  return reader.plan();
}
