/** Writes the listing of an imagined Cell run, and knows the true times that the listing hides. */
import { jittered, seededRandom } from '../random';

/** Times are ticks of 12.5 ns. */
const HEALTHY = {
  seed: 1,
  spes: 2,
  contexts: 2,
  /** Of each context, and in each of those. */
  runs: 1,
  blocks: 40,
  setup: 200,
  compute: 4000,
  /** Context 1 computes this many times as long as the others. */
  skew: 1,
  transfer: 1500,
  isDoubleBuffered: true,
  size: 4096,
  ea: 0x10000,
  mailboxWait: 5,
  lockWait: 0,
  /** If not 0, the main thread fetches each block itself, and waits this long for it. */
  dacsWait: 0,
  speRecordNs: 100,
  /** By how much a record's place in the order may lag behind its stamp. */
  jitter: 0,
};

export type Program = typeof HEALTHY;

export interface TrueRun {
  ctx: number;
  run: number;
  spe: number;
  /** The time of its first record. */
  ticks: number;
  wraps: number;
}

export const SIMULATED_HZ = 80_000_000;
/** Above 2^53, and close to a carry into the upper half. */
const FIRST_STAMP = 0x0123_4567_ffff_f000n;
const SWITCH_TICKS = 100;
const RECORD_TICKS = 10;
const LOCK = '0x8000';

class Simulation {
  readonly lines: { order: number; text: string }[] = [];
  readonly runs: TrueRun[] = [];
  private readonly random: () => number;
  private readonly orderOfLane = new Map<string, number>();

  constructor(private readonly program: Program) {
    this.random = seededRandom(program.seed);
  }

  onPpe(lane: string, ticks: number, duration: number | '-', record: string): void {
    const stamp = (FIRST_STAMP + BigInt(ticks)).toString(16);
    this.lines.push({ order: ticks, text: `${lane} ${stamp} ${duration} ${record}` });
  }

  /** Returns when the SPE is free again. */
  run(ctx: number, run: number, spe: number, start: number): number {
    const { program, random } = this;
    this.onPpe('kernel', start, '-', `switch_in ctx=${ctx} spe=${spe}`);
    let now = start + jittered(random, SWITCH_TICKS, 0.5);
    const truth = { ctx, run, spe, ticks: now + RECORD_TICKS, wraps: 0 };
    const firstStamp = Math.floor(random() * (random() < 0.5 ? program.compute : 2 ** 32));
    const record = (duration: number | '-', text: string) => {
      now += RECORD_TICKS + (duration === '-' ? 0 : duration);
      const left = firstStamp - (now - truth.ticks);
      truth.wraps = Math.abs(Math.floor(left / 2 ** 32));
      const order = Math.max(this.orderOfLane.get(`${ctx}`) ?? 0, now + random() * program.jitter);
      this.orderOfLane.set(`${ctx}`, order);
      this.lines.push({ order, text: `spe:${ctx} ${(left >>> 0).toString(16)} ${duration} ${text}` });
    };
    record('-', run === 0 ? 'spe_start' : 'user_event');
    for (let block = 0; block < program.blocks; block++) {
      record(jittered(random, program.mailboxWait), `spu_read_in_mbox value=${block}`);
      this.feed(ctx, block, now - 2);
      const tag = program.isDoubleBuffered ? block % 2 : 0;
      record('-', `mfc_get ea=0x${program.ea.toString(16)} ls=0x400 size=${program.size} tag=${tag}`);
      if (!program.isDoubleBuffered) record(jittered(random, program.transfer), 'mfc_read_tag_status_all mask=0x1');
      else if (block > 0) record(2, `mfc_read_tag_status_all mask=0x${1 << (1 - tag)}`);
      now += jittered(random, program.compute * (ctx === 1 ? program.skew : 1), 0.02);
      record(jittered(random, program.lockWait), `mutex_lock lock=${LOCK} miss=${Number(program.lockWait > 0)}`);
      record('-', `mutex_unlock lock=${LOCK}`);
    }
    record(2, 'mfc_read_tag_status_all mask=0xffffffff');
    record('-', run === program.runs - 1 ? 'spe_end' : 'user_event');
    now += SWITCH_TICKS;
    this.onPpe('kernel', now, '-', `switch_out ctx=${ctx} spe=${spe}`);
    this.runs.push(truth);
    return now + RECORD_TICKS;
  }

  private feed(ctx: number, block: number, ticks: number): void {
    const { dacsWait } = this.program;
    if (dacsWait > 0 && ctx === 1) {
      this.onPpe('ppe:100', ticks - 2 - dacsWait, '-', 'dacs_get wid=0 size=65536');
      this.onPpe('ppe:100', ticks - 1, dacsWait, 'dacs_wait wid=0');
    }
    this.onPpe('ppe:100', ticks, 1, `spe_in_mbox_write ctx=${ctx} value=${block}`);
  }
}

export function simulateCell(choices: Partial<Program> = {}): { listing: string; runs: TrueRun[] } {
  const program = { ...HEALTHY, ...choices };
  const { spes, contexts, setup } = program;
  const simulation = new Simulation(program);
  simulation.onPpe('ppe:100', 0, '-', 'trace_start');
  for (let ctx = 1; ctx <= contexts; ctx++)
    simulation.onPpe('ppe:100', ctx * setup, setup - 1, `spe_context_create ctx=${ctx}`);
  const start = contexts * setup + RECORD_TICKS;
  const freeAt = new Array<number>(spes).fill(start);
  const leftAt = new Array<number>(contexts + 1).fill(start);
  for (let turn = 0; turn < contexts * program.runs; turn++) {
    const [ctx, spe] = [1 + (turn % contexts), turn % spes];
    freeAt[spe] = simulation.run(ctx, Math.floor(turn / contexts), spe, Math.max(freeAt[spe], leftAt[ctx]));
    leftAt[ctx] = freeAt[spe];
  }
  for (let ctx = 1; ctx <= contexts; ctx++) {
    simulation.onPpe(`ppe:${100 + ctx}`, leftAt[ctx], leftAt[ctx] - start, `spe_context_run ctx=${ctx}`);
  }
  simulation.onPpe('ppe:100', Math.max(...leftAt) + RECORD_TICKS, '-', 'trace_end');
  const headers = `#cell-listing 1\n#origin simulated\n#timebase ${SIMULATED_HZ}\n#spes ${spes}\n#record-cost-ns ppe=100 spe=${program.speRecordNs}\n`;
  const records = simulation.lines.sort((a, b) => a.order - b.order).map(({ text }) => `${text}\n`);
  return { listing: headers + records.join(''), runs: simulation.runs };
}
