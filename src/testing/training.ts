/** Simulates data-parallel training, and writes it as PyTorch's profiler would: one file for each rank. */
import { jittered, seededRandom } from './random';

const US = 1000;
const BASE_US = 5_000_000_000;
const [MAIN_STREAM, NCCL_STREAM] = [7, 20];
const [LAUNCH_NS, LATENCY_NS, DISPATCH_NS] = [6 * US, 3 * US, 15 * US];
const LAYERS = 6;
const LAYERS_PER_BUCKET = 2;

export const DATA_LOADER = 'enumerate(DataLoader)#_MultiProcessingDataLoaderIter.__next__';
const ALL_REDUCE = 'ncclDevKernel_AllReduce_Sum_f32_RING_LL';

export interface TrainingPlan {
  ranks?: number;
  steps?: number;
  seed?: number;
  /** How long the host waits for a batch, by rank. */
  loadNs?(rank: number, step: number): number;
  /** How long a rank's kernels take, against the usual. */
  slowness?(rank: number, step: number): number;
  allReduceNs?: number;
  /** Gradients are reduced only after the whole backward pass. */
  reducesLate?: boolean;
  /** What is wrong with a rank's clock, and with its GPU's besides. */
  clockErrorNs?(rank: number): number;
  gpuErrorNs?(rank: number): number;
  lacksSteps?: boolean;
  lacksArrows?: boolean;
}

/** In true times. `operators` is outermost first. */
export interface TrainingWork {
  name: string;
  operators: string[];
  startNs: number;
  endNs: number;
}

type Thread = 'main' | 'autograd';

class Rank {
  readonly records: object[] = [];
  readonly work: TrainingWork[] = [];
  hostNs = 0;
  /** When each stream is next free. */
  mainNs = 0;
  ncclNs = 0;
  private launches = 0;
  private readonly pid: number;
  readonly random: () => number;

  constructor(
    readonly number: number,
    private readonly plan: TrainingPlan,
  ) {
    this.pid = 4000 + 100 * number;
    this.random = seededRandom(plan.seed ?? 1, number);
    const named = (tid: number, name: string) => ({ ph: 'M', name: 'thread_name', pid: this.pid, tid, args: { name } });
    this.records.push(named(this.pid, 'python'), named(this.pid + 1, 'pt_autograd_0'));
  }

  private place(on: Thread | number, ns: number): { pid: number; tid: number; ts: number } {
    const { clockErrorNs, gpuErrorNs } = this.plan;
    const isGpu = typeof on === 'number';
    const errorNs = (clockErrorNs?.(this.number) ?? 0) + ((isGpu && gpuErrorNs?.(this.number)) || 0);
    const ts = Number((BASE_US + (ns + errorNs) / US).toFixed(3));
    return isGpu ? { pid: this.number, tid: on, ts } : { pid: this.pid, tid: this.pid + Number(on !== 'main'), ts };
  }

  /** Moves the host on, and gives its new time. */
  private spend(ns: number): number {
    this.hostNs += ns;
    return this.hostNs;
  }

  slice(on: Thread | number, cat: string, name: string, startNs: number, endNs: number, args?: object): void {
    this.records.push({ ph: 'X', cat, name, ...this.place(on, startNs), dur: (endNs - startNs) / US, args });
  }

  /** Runs operators, each within the one before, around one call. `blockedUntil` is given the time that the work is queued. */
  launch(on: Thread, operators: string[], call: string, blockedUntil = (queuedNs: number) => queuedNs) {
    const startsNs = operators.map(() => this.spend(jittered(this.random, DISPATCH_NS)));
    const callNs = this.spend(DISPATCH_NS);
    const queuedNs = callNs + LAUNCH_NS;
    const correlation = ++this.launches;
    this.hostNs = blockedUntil(queuedNs);
    this.slice(on, 'cuda_runtime', call, callNs, this.hostNs, { correlation });
    for (let i = operators.length - 1; i >= 0; i--)
      this.slice(on, 'cpu_op', operators[i], startsNs[i], this.spend(2 * US));
    const run = (stream: number, name: string, startNs: number, endNs: number, args = {}) => {
      const cat = name.startsWith('Memcpy') ? 'gpu_memcpy' : 'kernel';
      this.slice(stream, cat, name, startNs, endNs, { stream, correlation, ...args });
      this.work.push({ name, operators, startNs, endNs });
      if (this.plan.lacksArrows) return;
      const flow = { id: correlation, cat: 'ac2g', name: 'ac2g' };
      this.records.push({ ph: 's', ...flow, ...this.place(on, callNs) });
      this.records.push({ ph: 'f', ...flow, ...this.place(stream, startNs), bp: 'e' });
    };
    return { queuedNs, run };
  }

  /** When work that is queued at `queuedNs` starts on the main stream. */
  startOf = (queuedNs: number): number => Math.max(queuedNs + LATENCY_NS, this.mainNs + US);

  compute(on: Thread, operators: string[], kernel: string, usualNs: number, step: number): void {
    const { queuedNs, run } = this.launch(on, operators, 'cudaLaunchKernel');
    const startNs = this.startOf(queuedNs);
    this.mainNs = startNs + jittered(this.random, usualNs * (this.plan.slowness?.(this.number, step) ?? 1), 0.03);
    run(MAIN_STREAM, kernel, startNs, this.mainNs);
  }

  copy(operators: string[], name: string, ns: number, blocks: boolean): void {
    const until = blocks ? (queuedNs: number) => this.startOf(queuedNs) + ns + 4 * US : undefined;
    const { queuedNs, run } = this.launch('main', operators, 'cudaMemcpyAsync', until);
    const startNs = this.startOf(queuedNs);
    this.mainNs = startNs + ns;
    run(MAIN_STREAM, name, startNs, this.mainNs);
  }

  annotate(name: string, body: () => void): void {
    const startNs = this.spend(5 * US);
    body();
    this.slice('main', 'user_annotation', name, startNs, this.spend(5 * US));
  }
}

function allReduce(ranks: Rank[], on: Thread, ns: number): void {
  const parts = ranks.map((rank) => {
    const { queuedNs, run } = rank.launch(on, ['c10d::allreduce_', 'record_param_comms'], 'cudaLaunchKernelExC');
    return { rank, run, startNs: Math.max(rank.startOf(queuedNs), rank.ncclNs + US) };
  });
  const endNs = Math.max(...parts.map(({ startNs }) => startNs)) + ns;
  const args = {
    'Collective name': 'allreduce',
    'In msg nelems': 6_553_600,
    'Out msg nelems': 6_553_600,
    'Group size': ranks.length,
    dtype: 'Float',
    'Process Group Name': '0',
    'Process Group Description': 'default_pg',
    'Process Group Ranks': JSON.stringify([...ranks.keys()]),
  };
  for (const { rank, run, startNs } of parts) {
    rank.ncclNs = endNs + jittered(rank.random, 2 * US, 0.9);
    run(NCCL_STREAM, ALL_REDUCE, startNs, rank.ncclNs, args);
  }
}

function forward(rank: Rank, plan: TrainingPlan, step: number): void {
  rank.annotate(DATA_LOADER, () => {
    rank.hostNs += jittered(rank.random, plan.loadNs?.(rank.number, step) ?? 100 * US, 0.03);
  });
  rank.copy(['aten::to', 'aten::copy_'], 'Memcpy HtoD (Pinned -> Device)', 600 * US, false);
  rank.annotate('forward', () => {
    for (let layer = 0; layer < LAYERS; layer++) {
      rank.compute('main', ['aten::linear', 'aten::addmm'], 'sgemm_128x64_tn', 1400 * US, step);
      rank.compute('main', ['aten::gelu'], 'gelu_kernel', 250 * US, step);
    }
    rank.compute('main', ['aten::cross_entropy_loss', 'aten::_log_softmax'], 'softmax_kernel', 400 * US, step);
  });
}

function backward(ranks: Rank[], { reducesLate, allReduceNs = 1000 * US }: TrainingPlan, step: number): void {
  const node = (name: string, operator: string) => [`autograd::engine::evaluate_function: ${name}`, operator];
  const reduce = (on: Thread) => ranks.length > 1 && allReduce(ranks, on, allReduceNs);
  for (let layer = 1; layer <= LAYERS; layer++) {
    for (const rank of ranks) {
      rank.compute('autograd', node('GeluBackward0', 'aten::gelu_backward'), 'gelu_backward_kernel', 300 * US, step);
      rank.compute('autograd', node('AddmmBackward0', 'aten::mm'), 'sgemm_128x64_nn', 1400 * US, step);
      rank.compute('autograd', node('AddmmBackward0', 'aten::mm'), 'sgemm_128x64_nt', 1400 * US, step);
    }
    if (!reducesLate && layer % LAYERS_PER_BUCKET === 0) reduce('autograd');
  }
  for (let layer = 0; reducesLate && layer < LAYERS; layer += LAYERS_PER_BUCKET) reduce('main');
}

function update(rank: Rank, step: number): void {
  rank.mainNs = Math.max(rank.mainNs, rank.ncclNs);
  rank.annotate('Optimizer.step#AdamW.step', () => {
    rank.compute('main', ['aten::_fused_adamw_'], 'multi_tensor_apply_kernel', 1200 * US, step);
  });
  rank.copy(['aten::item', 'aten::_local_scalar_dense'], 'Memcpy DtoH (Device -> Pageable)', 2 * US, true);
}

export interface Training {
  files: Record<string, string>;
  /** By rank. */
  work: TrainingWork[][];
  durationNs: number;
}

/** With an empty plan, the run is healthy. */
export function simulateTraining(plan: TrainingPlan = {}): Training {
  const ranks = Array.from({ length: plan.ranks ?? 4 }, (_, number) => new Rank(number, plan));
  for (let step = 0; step < (plan.steps ?? 6); step++) {
    const startsNs = ranks.map(({ hostNs }) => hostNs);
    for (const rank of ranks) forward(rank, plan, step);
    backward(ranks, plan, step);
    for (const rank of ranks) {
      update(rank, step);
      rank.hostNs += 10 * US;
      if (plan.lacksSteps) continue;
      rank.slice('main', 'user_annotation', `ProfilerStep#${step + 1}`, startsNs[rank.number], rank.hostNs - US);
    }
  }
  const files = ranks.map(({ number, records }) => {
    const distributedInfo = { backend: 'nccl', rank: number, world_size: ranks.length };
    return [
      `rank-${number}.pt.trace.json`,
      JSON.stringify({ schemaVersion: 1, distributedInfo, traceEvents: records }),
    ];
  });
  return {
    files: Object.fromEntries(files),
    work: ranks.map(({ work }) => work),
    durationNs: Math.max(...ranks.map(({ hostNs }) => hostNs)),
  };
}
