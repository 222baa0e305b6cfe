/** A `Team` that talks through files in a draft, and so needs no MPI library and no network of its own. */
import { appendFileSync, existsSync, readdirSync, renameSync, rmSync, statSync, utimes, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { InputFile } from '../../../io/source';
import type { Team } from '../../team/team';
import { explained } from './drafts';
import { bytesOf, framed, itemsIn, numbersAt, WORD } from './itemFiles';
import { Meeting, neverCame, PATIENCE_MS, pollFor } from './meeting';
import { OutputFolder, placeOfFolder } from './outputFolder';

export type Seat = Pick<Team, 'index' | 'size'>;

const HEARTBEATS_PER_PATIENCE = 30;

/**
 * In each round a process posts one file. It has a section for each receiver, which is items that follow their lengths,
 * and ends with the offsets of the sections.
 */
export class FileTeam implements Team {
  readonly index: number;
  readonly size: number;
  private round = 0;
  private readonly heartbeat: NodeJS.Timeout;

  private constructor(
    { index, size }: Seat,
    readonly output: OutputFolder,
    private readonly patienceMs: number,
  ) {
    [this.index, this.size] = [index, size];
    const alive = this.fileOf(0, index);
    explained(output.path, () => writeFileSync(alive, '', { flag: 'wx' }));
    const beat = () => utimes(alive, new Date(), new Date(), () => {});
    this.heartbeat = setInterval(beat, patienceMs / HEARTBEATS_PER_PATIENCE).unref();
  }

  /** Returns once all have joined. */
  static async meet(seat: Seat, path: string, inputs: InputFile[], patienceMs = PATIENCE_MS): Promise<FileTeam> {
    const meeting = new Meeting(path, placeOfFolder(path, inputs));
    let output: OutputFolder | undefined;
    try {
      output = new OutputFolder(path, inputs, seat.index > 0 ? await meeting.ask(seat.size, patienceMs) : undefined);
      const [team, draft, sinceMs] = [
        new FileTeam(seat, output, patienceMs),
        basename(output.draft),
        performance.now(),
      ];
      return await pollFor(() => {
        const missing = team.firstMissing();
        if (missing === undefined) return team;
        if (performance.now() - sinceMs > patienceMs) throw neverCame(missing, seat.size);
        if (seat.index === 0) team.whileOthersMayEnd(() => meeting.answer(draft));
        return undefined;
      });
    } catch (error) {
      output?.discard();
      throw error;
    } finally {
      meeting.end();
    }
  }

  async swap<Item>(byReceiver: Item[][]): Promise<Item[][]> {
    this.post(byReceiver.with(this.index, []));
    return (await this.collect<Item>(this.index, this.size)).with(this.index, byReceiver[this.index]);
  }

  async tellAll<Item>(item: Item): Promise<Item[]> {
    this.post([[item]]);
    return (await this.collect<Item>(0, 1)).map(([told]) => told);
  }

  /** The last round. Only the first process waits for it, and gets what all have told. */
  async tellFirst<Item>(item: Item): Promise<Item[] | undefined> {
    if (this.index === 0) return this.tellAll(item).finally(() => clearInterval(this.heartbeat));
    this.post([[item]]);
    this.output.leave();
    clearInterval(this.heartbeat);
    return undefined;
  }

  /** Gives up, which the others notice. Returns the error to report: `error` may only follow from another's failure. */
  async abandon(error: NodeJS.ErrnoException): Promise<Error> {
    const isFirst = existsSync(this.output.draft);
    clearInterval(this.heartbeat);
    this.output.discard();
    if (isFirst) return error;
    // At the first exit a launcher kills all, and the one that failed has yet to clear up and say why.
    const untilMs = performance.now() + this.patienceMs;
    await pollFor(() => (existsSync(this.output.discarded) && performance.now() < untilMs ? undefined : true));
    const { code } = (error.cause ?? error) as NodeJS.ErrnoException;
    return code === 'ENOENT' ? this.otherFailed() : error;
  }

  private otherFailed(): Error {
    return new Error(`Another process failed, so ${this.output.path} was not written.`);
  }

  /** The meeting is ended by whoever first sees that all have joined. */
  private whileOthersMayEnd(act: () => void): void {
    try {
      act();
    } catch (error) {
      if (this.firstMissing() !== undefined) throw error;
    }
  }

  private fileOf(round: number, sender: number): string {
    return join(this.output.draft, `${round}-${sender}`);
  }

  /** The folder is listed, since a client of NFS remembers for a while that a name was not there. */
  private firstMissing(): number | undefined {
    let names: Set<string>;
    try {
      names = new Set(readdirSync(this.output.draft));
    } catch {
      throw this.otherFailed();
    }
    for (let sender = 0; sender < this.size; sender++) if (!names.has(`${this.round}-${sender}`)) return sender;
    return undefined;
  }

  private post(sections: unknown[][]): void {
    const file = this.fileOf(++this.round, this.index);
    const unfinished = `${file}.part`;
    explained(this.output.path, () => {
      const offsets = [0];
      for (const items of sections) {
        let end = offsets[offsets.length - 1];
        for (const item of items) {
          const bytes = framed(item);
          appendFileSync(unfinished, bytes);
          end += bytes.length;
        }
        offsets.push(end);
      }
      appendFileSync(unfinished, bytesOf(offsets));
      renameSync(unfinished, file);
    });
  }

  private async awaitRound(): Promise<void> {
    let [lastSign, sinceMs] = ['', 0];
    await pollFor(() => {
      const missing = this.firstMissing();
      if (missing === undefined) return true;
      // Only its changes count, since the clocks of nodes differ.
      const sign = `${missing}:${statSync(this.fileOf(0, missing)).mtimeMs}`;
      if (sign !== lastSign) [lastSign, sinceMs] = [sign, performance.now()];
      if (performance.now() - sinceMs <= this.patienceMs) return undefined;
      throw new Error(`Process ${missing} of ${this.size} has stopped. It may have run out of memory.`);
    });
  }

  private async collect<Item>(section: number, sectionCount: number): Promise<Item[][]> {
    await this.awaitRound();
    // All have posted this round, so they have read the one before.
    if (this.round > 1) rmSync(this.fileOf(this.round - 1, this.index));
    const bySender: Item[][] = [];
    for (let sender = 0; sender < this.size; sender++) {
      const file = this.fileOf(this.round, sender);
      const [first, end] = await numbersAt(file, statSync(file).size - WORD * (sectionCount + 1 - section), 2);
      bySender.push(await itemsIn(file, first, end));
    }
    return bySender;
  }
}
