/** Reads what Linux logs of SPE contexts: sputrace in its three spellings, and each context's switch_log. */
import type { Source } from '../../io/source';
import { splitPath } from '../../io/text';
import type { FaultLog, Place } from '../../model/diagnostics';
import { NONE } from '../../model/trace';
import { BAD_LINE, CUT_LINE } from './faults';
import { type CellPlan, planRecording } from './plan';
import { Recording } from './recording';
import { Scanner, Words } from './scanner';
import type { ShapeNode } from './shapes';
import { isSpe, type Stay } from './stays';

/** Nanoseconds from the first line stay exact for this long. */
const LONGEST_SECONDS = 4e6;
const KEYS = ['spe', 'thread', 'ctxthread', 'value', 'timebase'];
const [SPE, THREAD, CONTEXT_THREAD, VALUE, TIMEBASE] = KEYS.keys();
/** By a switch_log line's type. */
const SWITCH_NAMES = ['switch_in', 'switch_out', 'spu_run_return'];

class LogReader {
  readonly recording: Recording;
  private readonly probes = new Words();
  private readonly pointers = new Words();
  private baseSeconds: number | undefined;
  private lastTimebase = 0;

  constructor(private readonly faults: FaultLog) {
    this.recording = new Recording(faults);
  }

  /** `read` returns false for a line that is no record. */
  async readFile(source: Source, file: string, read: (scanner: Scanner) => boolean): Promise<void> {
    const scanner = new Scanner(file);
    this.recording.stays.forgetHolders();
    this.lastTimebase = 0;
    await scanner.eachLine(source, () => {
      if (scanner.take('#') || read(scanner)) return;
      this.faults.report(scanner.isOpenEnded ? CUT_LINE : BAD_LINE, scanner.place());
    });
  }

  /** `[time] thread: probe (ctxthread = N, spu = N)`, or `[time] pointer: probe (tid = N, spu = N)`. */
  readSputrace(scanner: Scanner): boolean {
    const ns = scanner.take('[') ? this.readTime(scanner) : Number.NaN;
    const who = scanner.take(']') ? scanner.word(this.pointers) : NONE;
    return who !== NONE && scanner.take(':') && this.readProbe(scanner, ns, who);
  }

  /** `… time: spufs_context: probe (ctxthread = N, spu = N)`. Lines of other events are ftrace's own. */
  readFtrace(scanner: Scanner): boolean {
    if (!scanner.seekNumberBefore(': spufs_context:')) return true;
    const ns = this.readTime(scanner);
    return scanner.take(': spufs_context:') && this.readProbe(scanner, ns, NONE);
  }

  /** `time spe type value timebase`. */
  readSwitch(scanner: Scanner, context: number): boolean {
    const { values, shapes, stays, texts } = this.recording;
    const ns = this.readTime(scanner);
    const spe = scanner.value();
    const name = SWITCH_NAMES[scanner.decimal()];
    const value = scanner.decimal();
    const timebase = scanner.value();
    if (!name || Number.isNaN(ns + spe + value + timebase) || !scanner.isAtEnd()) return false;
    const isSwitch = name !== 'spu_run_return';
    if ((isSwitch && !isSpe(spe)) || (scanner.isOpenEnded && timebase < this.lastTimebase)) return false;
    this.lastTimebase = timebase;
    const isText = !Number.isSafeInteger(timebase);
    values[0] = isText ? texts.push(scanner.valueText()) - 1 : timebase;
    values[1] = isSwitch ? spe : value;
    const shape = shapes.named(name).with(TIMEBASE, isText, KEYS);
    this.add(shape.with(isSwitch ? SPE : VALUE, false, KEYS), context, ns, scanner);
    if (name === 'switch_in') stays.switchIn(context, spe, ns, scanner);
    if (name === 'switch_out') stays.switchOut(context, spe, ns, scanner);
    return true;
  }

  plan(title: string, creator: string, placeOf: (stay: Stay) => Place): CellPlan {
    return planRecording(this.recording, {
      title,
      creator,
      hz: 1e9,
      baseTicks: BigInt(this.baseSeconds ?? 0) * 1_000_000_000n,
      spes: 0,
      usedTags: 0,
      facts: { isSimulated: false, ppeRecordNs: 0, speRecordNs: 0, slackTicks: 0 },
      placeOf,
    });
  }

  private readTime(scanner: Scanner): number {
    const seconds = scanner.decimal();
    const fractionNs = scanner.fractionNs();
    if (!Number.isSafeInteger(seconds) || !(fractionNs <= 1e9)) return Number.NaN;
    this.baseSeconds ??= seconds;
    const elapsed = seconds - this.baseSeconds;
    return Math.abs(elapsed) < LONGEST_SECONDS ? elapsed * 1e9 + fractionNs : Number.NaN;
  }

  /** `who` is the word before the probe, if there is one. */
  private readProbe(scanner: Scanner, ns: number, who: number): boolean {
    const { recording, probes, pointers } = this;
    const probe = scanner.word(probes);
    if (probe === NONE || !scanner.take('(')) return false;
    const isDraft = who !== NONE && scanner.take('tid');
    const owner = (isDraft || scanner.take('ctxthread')) && scanner.take('=') ? scanner.value() : Number.NaN;
    const spe = scanner.take(',') && scanner.take('spu') && scanner.take('=') ? scanner.value() : Number.NaN;
    if (!Number.isSafeInteger(ns + owner) || !(spe === NONE || isSpe(spe)) || !scanner.take(')')) return false;

    const name = probes.texts[probe].toLowerCase();
    let shape = recording.shapes.named(name).with(CONTEXT_THREAD, false, KEYS).with(SPE, false, KEYS);
    recording.values[0] = owner;
    recording.values[1] = spe;
    if (who !== NONE && !isDraft) {
      recording.values[2] = Number(pointers.texts[who]);
      shape = shape.with(THREAD, false, KEYS);
    }
    // A probe outside any context has a null pointer, or the thread -1.
    const hasContext = isDraft ? /[1-9a-f]/i.test(pointers.texts[who]) : owner >= 0;
    const actor = hasContext ? recording.actor('context', isDraft ? who : owner) : recording.actor('kernel', 0);
    if (isDraft && hasContext) recording.actors[actor].label = pointers.texts[who].toLowerCase();
    this.add(shape, actor, ns, scanner);
    if (!hasContext) return true;
    if (name === 'spu_bind_context__enter' && spe !== NONE) recording.stays.switchIn(actor, spe, ns, scanner);
    if (name === 'spu_unbind_context__enter') recording.stays.switchOut(actor, spe, ns, scanner);
    return true;
  }

  private add(shape: ShapeNode, actor: number, ns: number, { position }: Scanner): void {
    this.recording.add(shape, actor, NONE, ns, Number.NaN, position);
  }
}

export async function planSputrace(source: Source, isFtrace: boolean, faults: FaultLog): Promise<CellPlan> {
  const reader = new LogReader(faults);
  const file = splitPath(source.path).name;
  await reader.readFile(source, file, (scanner) =>
    isFtrace ? reader.readFtrace(scanner) : reader.readSputrace(scanner),
  );
  return reader.plan(file, 'Linux’s sputrace', ({ line }) => ({ file, line }));
}

/** spufs has a folder for each context, and a `switch_log` in each. Copies of them differ in their names. */
function contextLabels(sources: Source[]): string[] {
  const paths = sources.map(({ path }) => splitPath(path));
  const stems = paths.map(({ folder, stem }) => (/^switch_log$/i.test(stem) && splitPath(folder).name) || stem);
  return new Set(stems).size === stems.length ? stems : sources.map(({ path }, i) => `${i + 1} (${path})`);
}

export async function planSwitchLogs(sources: Source[], faults: FaultLog): Promise<CellPlan> {
  const reader = new LogReader(faults);
  const { actors } = reader.recording;
  for (const [i, label] of contextLabels(sources).entries()) {
    const context = reader.recording.actor('context', i + 1);
    actors[context].label = label;
    await reader.readFile(sources[i], sources[i].path, (scanner) => reader.readSwitch(scanner, context));
  }
  const title = sources.length > 1 ? `${sources.length} switch logs` : splitPath(sources[0].path).name;
  return reader.plan(title, 'Linux’s switch_log', ({ actor, line }) => ({ file: sources[actor].path, line }));
}
