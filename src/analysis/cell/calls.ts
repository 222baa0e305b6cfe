import { NONE } from '../../model/trace';
import { TIME_OF_CALL } from './laneTimes';
import type { Records } from './records';
import type { CellCallWaits, CellDacs, CellLock, CellReport } from './results';
import { addWait, noWaits, type Within } from './tallies';

type Result = Pick<CellReport, 'mailboxMessages' | 'signals' | 'calls' | 'mailboxStalls' | 'locks' | 'dacs'>;

/** Hears the mailbox, signal, lock, DaCS and set-up calls of one lane after another. */
export class CallTally {
  private mailboxMessages = 0;
  private signals = 0;
  private readonly calls: CellCallWaits[] = [];
  private readonly mailboxStalls = noWaits();
  private readonly locks = new Map<number | string, CellLock>();
  private readonly dacs: CellDacs = { transfers: 0, alone: 0, waits: noWaits() };
  /** The rest is of the current lane. */
  private readonly callsByName = new Map<string, CellCallWaits>();
  /** By lock: the run in which it was last taken. */
  private readonly takenIn = new Map<number | string, number>();
  private readonly pendingWids = new Set<number | string>();
  private reads = 0;
  /** The latest read, which is a stall only if another follows. NaN if it is the first, or not in the scope. */
  private readStartNs = Number.NaN;
  private readEndNs = 0;

  constructor(private readonly within: Within) {}

  startLane(): void {
    this.callsByName.clear();
    this.takenIn.clear();
    this.pendingWids.clear();
    this.reads = 0;
    this.readStartNs = Number.NaN;
  }

  /** `run` is `NONE` on the PPE. */
  add(record: Records, run: number, isInScope: boolean): void {
    const { kind, reads } = record.call;
    const counts = isInScope && this.within.has(record.endNs);
    if (kind === 'mailbox' || kind === 'signal') {
      if (counts && !reads && kind === 'mailbox') this.mailboxMessages++;
      if (counts && !reads && kind === 'signal') this.signals++;
      if (run !== NONE) this.stall(record, isInScope);
    } else if (kind === 'lock' || kind === 'unlock') {
      if (run !== NONE) this.lock(record, run, isInScope);
    } else if (kind === 'dacs') {
      this.dacs.transfers += Number(counts);
      this.dacs.alone += Number(counts && this.pendingWids.size === 0);
      this.pendingWids.add(record.value('wid'));
    } else if (kind === 'dacsWait') {
      this.pendingWids.delete(record.value('wid'));
      if (isInScope) addWait(this.dacs.waits, this.within, record.lane, record.startNs, record.endNs);
    } else if (kind !== 'setup') return;
    if (isInScope && kind !== 'unlock' && kind !== 'dacs') this.addCall(record);
  }

  result(): Result {
    const { mailboxMessages, signals, mailboxStalls, dacs } = this;
    const calls = this.calls.filter(({ longest }) => longest).sort((a, b) => b.totalNs - a.totalNs);
    const locks = [...this.locks.values()]
      .filter(({ calls, misses }) => calls > 0 || misses.totalNs > 0)
      .sort((a, b) => b.misses.totalNs - a.misses.totalNs);
    return { mailboxMessages, signals, calls, mailboxStalls, locks, dacs };
  }

  private addCall({ lane, name, call, startNs, endNs }: Records): void {
    let row = this.callsByName.get(name);
    if (!row) {
      row = { lane, name, kind: TIME_OF_CALL[call.kind], ...noWaits() };
      this.callsByName.set(name, row);
      this.calls.push(row);
    }
    addWait(row, this.within, lane, startNs, endNs);
  }

  /** A context's first read waits for start-up, and its last for the order to stop. */
  private stall({ lane, call, startNs, endNs }: Records, isInScope: boolean): void {
    if (!call.reads) {
      if (isInScope) addWait(this.mailboxStalls, this.within, lane, startNs, endNs);
      return;
    }
    if (!Number.isNaN(this.readStartNs))
      addWait(this.mailboxStalls, this.within, lane, this.readStartNs, this.readEndNs);
    this.readStartNs = this.reads++ > 0 && isInScope ? startNs : Number.NaN;
    this.readEndNs = endNs;
  }

  private lock(record: Records, run: number, isInScope: boolean): void {
    const key = record.value('lock');
    let lock = this.locks.get(key);
    if (!lock) {
      const address = typeof key === 'number' ? `0x${key.toString(16)}` : key;
      lock = { address, calls: 0, misses: noWaits(), holderSwitches: 0 };
      this.locks.set(key, lock);
    }
    const counts = isInScope && this.within.has(record.endNs);
    if (record.call.kind === 'unlock') {
      if (counts && (this.takenIn.get(key) ?? run) !== run) lock.holderSwitches++;
      this.takenIn.delete(key);
      return;
    }
    this.takenIn.set(key, run);
    lock.calls += Number(counts);
    if (isInScope && record.value('miss')) addWait(lock.misses, this.within, record.lane, record.startNs, record.endNs);
  }
}
