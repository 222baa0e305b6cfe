/** The lines of Open MPI's monitoring, and of Strobe's monitor. */
import type { Fault, FaultLog } from '../../model/diagnostics';
import { LIMITS } from '../../model/limits';
import { PairTally } from '../totals/pairTally';
import type { Seat } from '../totals/totalsPlan';
import { BAD_HISTOGRAM, BAD_LINE, CUT_OFF } from './faults';

export const OPEN_MPI_MARK = /# POINT TO POINT\s*$/im;
export const STROBE_MARK = /^\s*# STROBE MONITOR (\d+)/i;
export const WORLD = 'MPI_COMM_WORLD';

/** None is anchored at the start: launchers put tags and times there, and a program its own unfinished line. */
const PAIR = /([EIMSRC])\s+(\d+)\s+(\d+)\s+(\d{1,20}) bytes\s+(\d{1,20}) msgs sent\s*(.*)/i;
const OWN_CALLS = /(?:O2A|A2O|A2A)\s+(\d+)\s+\d+ bytes\s+\d+ msgs sent/i;
const COMMUNICATOR = /(?:^|[\s:])D\s(.{1,300}?)\sprocs: *(\d[\d,]*)$/i;
const HOST = /^H\s+(\d+)\s+(\S+)\s+(-?\d{1,7})\s+(-?\d{1,7})$/i;
const REMAINS = /(?:^|[\s:])[EIMSRH]\t\d+(?:\t|$)|msgs sent/;
/** From Open MPI 5 on, a tag has the job's name and ends in a space. */
const TAG = /(\[(?:\d+,\d+\]<std(?:out|err)>:|[\w.-]{1,200}@\d+,\d+\]<std(?:out|err)>: ?))/;
const HISTOGRAM = /^\d{1,20}(?:,\d{1,20}){63,65},?$/;

const SIZE_BINS = 66;

type Letter = 'E' | 'I' | 'M' | 'S' | 'R';

const [COMMA, ZERO] = [...',0'].map((sign) => sign.charCodeAt(0));

/** It is most of a line, and nearly all its counts are 0, so it is not split into strings. */
function addHistogram(sizes: number[], counts: string): void {
  for (let at = 0, bin = 0; at < counts.length; at++, bin++) {
    const first = at;
    while (at < counts.length && counts.charCodeAt(at) !== COMMA) at++;
    if (at > first + 1 || counts.charCodeAt(first) !== ZERO) sizes[bin] += Number(counts.slice(first, at));
  }
}

/** What all lines of a run add up to. */
export class MonitorLines {
  /** From the rank that wrote the line to its peer. */
  readonly tallies = {
    E: new PairTally(),
    I: new PairTally(),
    M: new PairTally(),
    S: new PairTally(),
    R: new PairTally(),
  };
  readonly sizes: Partial<Record<Letter, number[]>> = {};
  /** By name and members, as written. */
  readonly communicators = new Map<string, { name: string; members: string }>();
  readonly seats = new Map<number, Seat>();
  readonly reporters = new Set<number>();
  highestRank = -1;
  /** Open MPI starts one for each rank. */
  reports = 0;
  hasCollectives = false;
  /** By tag. */
  private readonly unfinished = new Map<string, string>();
  private file = '';
  private line = 0;
  private openReports = 0;

  constructor(
    private readonly faults: FaultLog,
    private readonly isStrobes: boolean,
  ) {}

  async readFile(file: string, stretches: AsyncIterable<Uint8Array>): Promise<void> {
    [this.file, this.line, this.openReports] = [file, 0, Number(this.isStrobes)];
    const decoder = new TextDecoder();
    for await (const bytes of stretches) {
      const text = decoder.decode(bytes);
      const lines = text.split(text.includes('\r') ? /\r\n?|\n/ : '\n');
      if (lines.at(-1) === '') lines.pop();
      for (const line of lines) this.readLine(this.untangle(line).trim());
    }
    if (this.openReports > 0) this.faults.report(CUT_OFF, { file });
  }

  /** mpirun tags each piece as it arrives, so on standard error the ranks' lines are cut up and run into one another. */
  private untangle(line: string): string {
    if (!line.includes(']<std')) return line;
    const pieces = line.split(TAG);
    let text = line;
    for (let at = 1; at < pieces.length; at += 2) {
      const tag = pieces[at];
      text = (this.unfinished.get(tag) ?? '') + pieces[at + 1];
      this.unfinished.set(tag, at + 2 < pieces.length ? text : '');
    }
    return text;
  }

  private readLine(text: string): void {
    this.line++;
    const pair = PAIR.exec(text);
    if (pair) this.readPair(pair);
    else if (!this.readOther(text) && (this.isStrobes ? /^[^#]/.test(text) : this.reports > 0 && REMAINS.test(text))) {
      this.report(BAD_LINE);
    }
  }

  private report(fault: Fault): void {
    this.faults.report(fault, { file: this.file, line: this.line });
  }

  /** Whether it is one of the monitor's lines. */
  private readOther(text: string): boolean {
    const calls = OWN_CALLS.exec(text);
    const communicator = COMMUNICATOR.exec(text);
    const host = this.isStrobes && HOST.exec(text);
    if (calls) this.reporters.add(Number(calls[1]));
    else if (communicator) {
      const [name, members] = [communicator[1].trim(), communicator[2]];
      const key = `${name}\t${members}`;
      if (!this.communicators.has(key)) this.communicators.set(key, { name, members });
      if (name.toUpperCase() === WORLD) this.openReports--;
    } else if (host) {
      const [rank, cores, core] = [host[1], host[3], host[4]].map(Number);
      this.seats.set(rank, { host: host[2], cores, ...(core >= 0 && { core }) });
      this.highestRank = Math.max(this.highestRank, rank);
      this.reporters.add(rank);
    } else if (!this.isStrobes && OPEN_MPI_MARK.test(text)) {
      this.reports++;
      this.openReports++;
    } else return false;
    return true;
  }

  private readPair(pair: RegExpExecArray): void {
    const [me, peer, bytes, messages] = [Number(pair[2]), Number(pair[3]), Number(pair[4]), Number(pair[5])];
    const letter = pair[1].toUpperCase() as Letter | 'C';
    this.reporters.add(me);
    this.highestRank = Math.max(this.highestRank, me, peer);
    // C is the logical traffic of the very collectives whose real messages are in I.
    if (letter === 'C') this.hasCollectives = true;
    else this.tallies[letter].add(Math.min(me, LIMITS.lanes.most), Math.min(peer, LIMITS.lanes.most), messages, bytes);
    const rest = pair[6];
    if (HISTOGRAM.test(rest) && letter !== 'C') {
      this.sizes[letter] ??= new Array<number>(SIZE_BINS).fill(0);
      addHistogram(this.sizes[letter], rest);
    } else if (rest !== '' || letter === 'E') {
      // Another rank's line may have run into this one.
      const isMerged = /msgs sent/i.test(rest);
      this.report(isMerged ? BAD_LINE : BAD_HISTOGRAM);
    }
  }
}
