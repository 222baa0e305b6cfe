/** The second merge, by lane: replays a lane's steps from all chunks in time order, and adds the history to its tables. */
import { type Arena, FLOAT64, INT32 } from '../../columns';
import type { FaultLog } from '../../diagnostics';
import type { TimeRange } from '../../scope';
import { LANE_KINDS, type LaneBatch, MESSAGE_SCHEMA, NONE, SPAN_SCHEMA, type Spans, WAKEUP } from '../../trace';
import { NEVER_ENTERED } from '../faults';
import { addSampledStacks, CallStack } from './callStacks';
import { CpuHistory, type Gap } from './cpuHistory';
import { DeviceHistory } from './deviceHistory';
import { type RowBuffer, SeriesBuffer } from './rowBuffer';
import * as step from './steps';
import { ThreadHistory } from './threadHistory';
import type { SystemTrack, Vocabulary } from './vocabulary';

export interface HistoryRules {
  words: Vocabulary;
  /** By lane, its place in `LANE_KINDS`. */
  laneKinds: Uint8Array;
  laneHosts: Int32Array;
  /** When each host was traced. Outside that nothing is known of it, however long others were. */
  hostExtents: TimeRange[];
  samplePeriodNs: number;
  hasLosses: boolean;
}

/** What a lane's history adds to the small tables. */
export interface History {
  firstNs: number;
  lastNs: number;
  gaps: Gap[];
}

export class HistoryBuilder {
  private readonly thread: ThreadHistory;
  private readonly cpu: CpuHistory;
  private readonly device: DeviceHistory;
  private readonly functions: CallStack;
  private readonly samples = new SeriesBuffer();
  private readonly sampledRows: RowBuffer[] = [];
  private readonly woken = new SeriesBuffer();

  constructor(private readonly rules: HistoryRules) {
    const { words } = rules;
    this.thread = new ThreadHistory(words);
    this.cpu = new CpuHistory(words.occupants);
    this.device = new DeviceHistory(words.requests);
    this.functions = new CallStack(words.functions, rules.hasLosses);
  }

  /** `batch` holds the lane's other records, and is changed. */
  build(blocks: step.Block[], lane: number, name: string, batch: LaneBatch, arena: Arena, faults: FaultLog): History {
    const { thread, cpu, device, functions, samples } = this;
    const { words, laneHosts, hostExtents, samplePeriodNs } = this.rules;
    const { startNs, endNs } = hostExtents[laneHosts[lane]];
    const kind = LANE_KINDS[this.rules.laneKinds[lane]];
    const take = kind === 'cpu' ? this.takeOfCpu : kind === 'device' ? this.takeOfDevice : this.takeOfThread;
    cpu.start(startNs);
    step.replay(blocks, lane, take.bind(this));
    functions.finish(thread.finish(endNs));
    cpu.finish(endNs);
    device.finish();
    addSampledStacks(samples, words.stacks, samplePeriodNs, endNs, this.sampledRows);
    faults.report(NEVER_ENTERED, { lane: name }, functions.strayExits);
    functions.strayExits = samples.length = 0;

    const history = { firstNs: Number.POSITIVE_INFINITY, lastNs: Number.NEGATIVE_INFINITY, gaps: cpu.gaps.splice(0) };
    this.moveRows(batch, arena, history);
    this.moveWakeups(batch, arena, history);
    for (const way of [0, 1]) moveSeries(thread.bytes[way], words.callBytes[way], batch, arena);
    for (const way of [0, 1]) moveSeries(device.bytes[way], words.requestBytes[way], batch, arena);
    return history;
  }

  private takeOfThread({ timeNs, code, value }: step.Steps, first: number, end: number): void {
    const { thread } = this;
    for (let row = first; row < end; row++) {
      const ns = timeNs[row];
      const kind = code[row] & step.STEP_MASK;
      const argument = code[row] >> step.STEP_BITS;
      if (kind === step.CALL_ENTERED) thread.enterCall(ns, argument);
      else if (kind === step.CALL_LEFT) thread.leaveCall(ns, value[row]);
      else if (kind < step.SWITCHED_IN) thread.switchOut(ns, kind - step.SWITCHED_OUT);
      else if (kind === step.SWITCHED_IN) thread.switchIn(ns);
      else if (kind === step.BEING_WOKEN) thread.startWaking(argument);
      else if (kind === step.WOKEN) thread.wake(ns, argument);
      else this.takeRare(ns, kind, argument);
    }
  }

  private takeOfCpu({ timeNs, code, value }: step.Steps, first: number, end: number): void {
    const { cpu } = this;
    const { hardIrqs, softIrqs } = this.rules.words;
    for (let row = first; row < end; row++) {
      const ns = timeNs[row];
      const kind = code[row] & step.STEP_MASK;
      const argument = code[row] >> step.STEP_BITS;
      if (kind === step.OCCUPIED) cpu.switch(ns, value[row] | 0, argument);
      else if (kind === step.HARD_ENTERED) cpu.hard.enter(ns, hardIrqs[argument]);
      else if (kind === step.SOFT_ENTERED) cpu.soft.enter(ns, softIrqs[argument]);
      else if (kind <= step.SOFT_LEFT) (kind === step.HARD_LEFT ? cpu.hard : cpu.soft).leave(ns);
      else this.takeRare(ns, kind, argument);
    }
  }

  private takeOfDevice({ timeNs, code, value }: step.Steps, first: number, end: number): void {
    const { device } = this;
    for (let row = first; row < end; row++) {
      const kind = code[row] & step.STEP_MASK;
      if (kind === step.ISSUED) device.issue(value[row]);
      else if (kind === step.COMPLETED) device.complete(timeNs[row], value[row]);
      else device.size(timeNs[row], kind - step.SIZED, value[row]);
    }
  }

  private takeRare(ns: number, kind: number, argument: number): void {
    const { thread, functions } = this;
    if (kind === step.FORKED) thread.fork(ns);
    else if (kind === step.BORN) thread.beBorn(ns);
    else if (kind === step.EXITING) thread.startExiting();
    else {
      thread.act(ns);
      if (kind === step.WOKE_OTHER) this.woken.push(ns, argument);
      else if (kind === step.FUNCTION_ENTERED) functions.enter(ns, argument);
      else if (kind === step.FUNCTION_LEFT) functions.leave(ns, argument);
      else this.samples.push(ns, argument);
    }
  }

  /** A system's tracks are numbered after all others, so their rows go last. */
  private moveRows(batch: LaneBatch, arena: Arena, history: History): void {
    const { thread, cpu } = this;
    const byTrack: Record<SystemTrack, RowBuffer[]> = {
      threadState: [thread.states],
      occupant: [cpu.occupants],
      sampled: this.sampledRows,
      functions: this.functions.rows,
      syscall: [thread.calls],
      softIrq: [cpu.soft.spans],
      hardIrq: [cpu.hard.spans],
      request: this.device.rows,
    };
    const own = batch.spans;
    let first = own.name.length;
    const total = Object.values(byTrack).reduce((sum, rows) => rows.reduce((n, row) => n + row.length, sum), first);
    if (total === first) return;
    const spans: Spans = {
      ...arena.batch(SPAN_SCHEMA, total),
      site: arena.column(INT32, own.site.length > 0 ? total : 0),
    };
    const columns = ['startNs', 'endNs', 'name'] as const;
    for (const key of columns) spans[key].set(own[key]);
    spans.site.fill(NONE).set(own.site);
    if (own.args) {
      const { offsets, bytes } = own.args;
      spans.args = { offsets: arena.column(INT32, total + 1).fill(bytes.length), bytes };
      spans.args.offsets.set(offsets);
    }
    for (const [key, rows] of Object.entries(byTrack)) {
      const track = this.rules.words.tracks[key as SystemTrack];
      for (let depth = 0; depth < rows.length && rows[depth].length > 0; depth++) {
        const row = rows[depth];
        for (const key of columns) spans[key].set(row[key].subarray(0, row.length), first);
        batch.rows.push({ track, depth, first, end: first + row.length });
        widen(history, row.startNs[0], row.endNs[row.length - 1]);
        first += row.length;
        row.length = 0;
      }
    }
    batch.spans = spans;
  }

  private moveWakeups(batch: LaneBatch, arena: Arena, history: History): void {
    const { timeNs, value, length } = this.woken;
    if (length === 0) return;
    const sent = arena.batch(MESSAGE_SCHEMA, length);
    for (const column of [sent.sendNs, sent.receiveNs]) column.set(timeNs.subarray(0, length));
    for (const column of [sent.communicator, sent.sendSpan, sent.postSpan, sent.receiveSpan]) column.fill(NONE);
    sent.peer.set(value.subarray(0, length));
    sent.kind.fill(WAKEUP);
    widen(history, timeNs[0], timeNs[length - 1]);
    batch.sent = sent;
    this.woken.length = 0;
  }
}

function widen(history: History, firstNs: number, lastNs: number): void {
  history.firstNs = Math.min(history.firstNs, firstNs);
  history.lastNs = Math.max(history.lastNs, lastNs);
}

function moveSeries(series: SeriesBuffer, counter: number, batch: LaneBatch, arena: Arena): void {
  if (series.length === 0) return;
  const [timeNs, value] = [series.timeNs, series.value].map((column) => {
    const copy = arena.column(FLOAT64, series.length);
    copy.set(column.subarray(0, series.length));
    return copy;
  });
  batch.counters.push({ counter, timeNs, value });
  series.length = 0;
}
