/** The map: it keeps a part's records as they come, starting from an unknown state, and notes how the part ends. */
import { grown } from '../../columns';
import type { LaneSink } from '../../sink';
import type { Loss } from '../../system';
import { DISK_OPERATIONS, type DiskOperation, HARD_IRQ, type SystemSink, type SystemSource } from '../../systemSink';
import { NONE } from '../../trace';
import * as chunk from './chunk';
import {
  type Chunk,
  CPU,
  type CpuEdges,
  DEVICE,
  HOST,
  IDLE,
  type Records,
  type Segment,
  THREAD,
  UNCHANGED,
} from './chunk';
import { SubjectTable } from './subjectTable';

export class SystemRecorder implements SystemSink {
  /** The records of each chunk so far. */
  readonly kept: Records[] = [];
  private timeNs = new Float64Array(1024);
  private head = new Int32Array(1024);
  private actor = new Int32Array(1024);
  private value = new Float64Array(1024);
  private count = 0;
  private readonly subjects = new SubjectTable();
  private labels = new Map<string, number>();
  private labelUses = new Uint8Array(256);
  private stacks = new Map<string, number>();
  private stackLabels: number[][] = [];
  private losses: Loss[] = [];
  private segments: Segment[] = [];
  private open?: Pick<Segment, 'host' | 'stream' | 'first'>;
  private host = 0;
  private kinds = 0;
  private hasUnattributed = false;
  private readonly edgesOfCpu = new Map<number, CpuEdges>();
  /** Those of the CPU that was last named. */
  private edges?: CpuEdges;
  private edgesCpu = NONE;

  /** `laneOf` gives a subject's log of other records. */
  constructor(private readonly laneOf: (subject: number) => LaneSink) {}

  start({ host, stream }: SystemSource): this {
    this.endSegment();
    this.host = host;
    this.open = { host, stream, first: this.count };
    return this;
  }

  /** Hands over all since the last call. The columns' memory is kept for the next parts. */
  finish(): Chunk | undefined {
    this.endSegment();
    if (this.segments.length === 0) return undefined;
    const { count, labels } = this;
    const records = {
      timeNs: this.timeNs.slice(0, count),
      head: this.head.slice(0, count),
      actor: this.actor.slice(0, count),
      value: this.value.slice(0, count),
    };
    const result: Chunk = {
      kept: this.kept.push(records) - 1,
      segments: this.segments,
      subjects: this.subjects.take(),
      labels: [...labels.keys()],
      labelUses: this.labelUses.slice(0, labels.size),
      stacks: this.stackLabels,
      losses: this.losses,
    };
    this.count = 0;
    this.labelUses.fill(0);
    [this.labels, this.stacks] = [new Map(), new Map()];
    [this.stackLabels, this.losses, this.segments] = [[], [], []];
    return result;
  }

  label(text: string): number {
    const known = this.labels.get(text);
    if (known !== undefined) return known;
    const label = this.labels.size;
    this.labels.set(text, label);
    if (label === this.labelUses.length) this.labelUses = grown(this.labelUses, 0);
    return label;
  }

  stack(functions: string[]): number {
    const labels = functions.map((name) => this.label(name));
    for (const label of labels) this.labelUses[label] |= chunk.NAMES_FRAME;
    const key = labels.join();
    if (!this.stacks.has(key)) this.stacks.set(key, this.stackLabels.push(labels) - 1);
    return this.stacks.get(key) as number;
  }

  eventLane(cpu: number, tid: number): LaneSink {
    return cpu === NONE ? this.threadLane(tid) : this.laneOf(this.cpu(cpu).cpu);
  }

  threadLane(tid: number): LaneSink {
    return this.laneOf(this.findThread(tid));
  }

  findThread(tid: number): number {
    const isThread = tid !== NONE && tid !== 0;
    return this.subjects.find(this.host, isThread ? THREAD : HOST, isThread ? tid : 0);
  }

  switch(ns: number, cpu: number, previousTid: number, leaving: number, nextTid: number): void {
    const previous = this.thread(previousTid);
    const next = this.thread(nextTid);
    this.add(chunk.SWITCH + leaving, ns, cpu, previous, next);
    if (cpu === NONE) return;
    const edges = this.cpu(cpu);
    if (Number.isNaN(edges.firstSwitchNs)) {
      edges.firstSwitchNs = ns;
      edges.firstThread = previous;
    } else if (edges.lastThread >= 0) this.subjects.columns.runNs[edges.lastThread] += ns - edges.lastSwitchNs;
    edges.lastSwitchNs = ns;
    edges.lastThread = next;
    const { interrupts } = edges;
    interrupts[0] = interrupts[1] = interrupts[2] = NONE;
  }

  wake(ns: number, cpu: number, tid: number, step: number, wokenTid: number): void {
    this.add(chunk.WAKE + step, ns, cpu, this.acting(tid), this.thread(wokenTid));
  }

  fork(ns: number, tid: number): void {
    if (tid !== NONE && tid !== 0) this.add(chunk.FORK, ns, NONE, this.subjects.find(this.host, THREAD, tid), 0);
  }

  exit(ns: number, tid: number): void {
    if (tid !== NONE && tid !== 0) this.add(chunk.EXIT, ns, NONE, this.subjects.find(this.host, THREAD, tid), 0);
  }

  enterCall(ns: number, cpu: number, tid: number, name: number): void {
    this.labelUses[name] |= chunk.NAMES_CALL;
    this.add(chunk.ENTER_CALL, ns, cpu, this.acting(tid), name);
  }

  leaveCall(ns: number, cpu: number, tid: number, result: number): void {
    this.add(chunk.LEAVE_CALL, ns, cpu, this.acting(tid), result);
  }

  enterInterrupt(ns: number, cpu: number, level: number, which: number): void {
    if (cpu === NONE) return;
    const label = level === HARD_IRQ ? which : Math.max(0, Math.min(which | 0, chunk.SOFT_IRQ_VECTORS - 1));
    if (level === HARD_IRQ) this.labelUses[label] |= chunk.NAMES_INTERRUPT;
    this.add(chunk.ENTER_INTERRUPT + level, ns, cpu, NONE, label);
    this.cpu(cpu).interrupts[level] = label | 0;
  }

  leaveInterrupt(ns: number, cpu: number, level: number): void {
    if (cpu === NONE) return;
    this.add(chunk.LEAVE_INTERRUPT + level, ns, cpu, NONE, 0);
    this.cpu(cpu).interrupts[level] = NONE;
  }

  issueRequest(ns: number, device: number, sector: number, bytes: number, operation: DiskOperation): void {
    const subject = this.counted(DEVICE, device);
    this.add(chunk.SIZE + DISK_OPERATIONS.indexOf(operation), ns, NONE, subject, bytes);
    this.add(chunk.ISSUE, ns, NONE, subject, sector);
  }

  completeRequest(ns: number, device: number, sector: number): void {
    this.add(chunk.COMPLETE, ns, NONE, this.subjects.find(this.host, DEVICE, device | 0), sector);
  }

  enterFunction(ns: number, cpu: number, tid: number, name: number): void {
    this.labelUses[name] |= chunk.NAMES_FUNCTION;
    this.add(chunk.ENTER_FUNCTION, ns, cpu, this.caller(cpu, tid), name);
  }

  leaveFunction(ns: number, cpu: number, tid: number, name: number): void {
    this.add(chunk.LEAVE_FUNCTION, ns, cpu, this.caller(cpu, tid), name);
  }

  sample(ns: number, cpu: number, tid: number, stack: number): void {
    this.add(chunk.SAMPLE, ns, cpu, this.caller(cpu, tid), stack);
  }

  nameThread(ns: number, tid: number, name: number): void {
    if (tid === NONE || tid === 0) return;
    const thread = this.subjects.find(this.host, THREAD, tid);
    const { columns } = this.subjects;
    if (ns < columns.nameNs[thread]) return;
    columns.name[thread] = name;
    columns.nameNs[thread] = ns;
  }

  nameDevice(device: number, name: number): void {
    const subject = this.subjects.find(this.host, DEVICE, device | 0);
    this.subjects.columns.name[subject] = name;
  }

  setProcess(tid: number, pid: number): void {
    if (tid === NONE || tid === 0 || pid === NONE || pid === 0) return;
    const thread = this.subjects.find(this.host, THREAD, tid);
    this.subjects.columns.pid[thread] = pid;
  }

  lose(cpu: number, startNs: number, endNs: number, events: number, packets: number): void {
    const lane = this.subjects.find(this.host, cpu === NONE ? HOST : CPU, cpu === NONE ? 0 : cpu);
    this.losses.push({ lane, startNs, endNs, events, packets });
  }

  private add(kind: number, ns: number, cpu: number, actor: number, value: number): void {
    const row = this.count++;
    if (row === this.head.length) this.grow();
    this.timeNs[row] = ns;
    this.head[row] = cpu === NONE ? kind : kind | ((this.cpu(cpu).cpu + 1) << chunk.KIND_BITS);
    this.actor[row] = actor;
    this.value[row] = value;
    this.kinds |= 1 << kind;
  }

  private grow(): void {
    this.timeNs = grown(this.timeNs, 0);
    this.head = grown(this.head, 0);
    this.actor = grown(this.actor, 0);
    this.value = grown(this.value, 0);
  }

  private counted(kind: number, id: number): number {
    const subject = this.subjects.find(this.host, kind, id | 0);
    this.subjects.columns.records[subject]++;
    return subject;
  }

  private thread(tid: number): number {
    return tid === NONE ? NONE : tid === 0 ? IDLE : this.counted(THREAD, tid);
  }

  private acting(tid: number): number {
    if (tid === NONE) this.hasUnattributed = true;
    return this.thread(tid);
  }

  /** Functions that have neither a thread nor a CPU are the host's. */
  private caller(cpu: number, tid: number): number {
    return cpu === NONE && tid === NONE ? this.counted(HOST, 0) : this.acting(tid);
  }

  private cpu(cpu: number): CpuEdges {
    return cpu === this.edgesCpu ? (this.edges as CpuEdges) : this.changeCpu(cpu);
  }

  private changeCpu(cpu: number): CpuEdges {
    let edges = this.edgesOfCpu.get(cpu);
    if (!edges) {
      edges = {
        cpu: this.counted(CPU, cpu),
        firstSwitchNs: Number.NaN,
        firstThread: NONE,
        lastSwitchNs: Number.NaN,
        lastThread: NONE,
        interrupts: [UNCHANGED, UNCHANGED, UNCHANGED],
      };
      this.edgesOfCpu.set(cpu, edges);
    }
    this.edgesCpu = cpu;
    this.edges = edges;
    return edges;
  }

  private endSegment(): void {
    const { open, count: end, kinds, hasUnattributed } = this;
    if (!open) return;
    const cpus = [...this.edgesOfCpu.values()];
    this.segments.push({ ...open, end, ...extremes(this.timeNs, open.first, end), kinds, hasUnattributed, cpus });
    this.open = undefined;
    this.kinds = 0;
    this.hasUnattributed = false;
    this.edgesOfCpu.clear();
    this.edgesCpu = NONE;
  }
}

function extremes(timeNs: Float64Array, first: number, end: number): { minNs: number; maxNs: number } {
  let [minNs, maxNs] = [Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY];
  for (let row = first; row < end; row++) {
    if (timeNs[row] < minNs) minNs = timeNs[row];
    if (timeNs[row] > maxNs) maxNs = timeNs[row];
  }
  return { minNs, maxNs };
}
