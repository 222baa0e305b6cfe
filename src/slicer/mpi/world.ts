import type { Blame, Caveat } from '../../model/prediction';
import { Refused } from '../refusal';
import type { CallSite, Rank } from '../run/rank';
import { Communicator, type Topology } from './communicator';
import { COMM_SELF, COMM_WORLD } from './constants';
import { Datatypes } from './datatype';
import { type Group, Groups } from './group';
import { type Budgets, type Limits, makeBudgets } from './limits';
import type { Mailbox } from './mailbox';
import type { Meeting } from './meeting';
import { Process } from './process';
import { Recorder } from './recorder';
import { Tally } from './tally';

export interface JobOptions {
  /** Counts the traffic, and keeps nothing to build a trace from. */
  countsOnly?: boolean;
  limits?: Partial<Limits>;
}

/** Rows of `Surroundings.sites`. */
export interface SitePair {
  sendSite: number;
  receiveSite: number;
}

const WILDCARD =
  'The program uses what it receives from MPI_ANY_SOURCE. Here the earliest message matches; in a real run another may.';

/** What the ranks of a job share. */
export class World {
  readonly sites: CallSite[];
  readonly processes: Process[];
  readonly budgets: Budgets;
  readonly types: Datatypes;
  readonly groups: Groups;
  /** By handle. Each rank keeps its own `MPI_COMM_SELF`. */
  readonly communicators: (Communicator | undefined)[];
  /** For the trace. */
  readonly communicatorRows: { name: string; ranks: Int32Array }[];
  readonly openMeetings = new Set<Meeting>();
  readonly tally: Tally;
  readonly recorder: Recorder | undefined;
  /** Payloads that were needed and not sent. */
  readonly lacks = new Map<string, SitePair>();
  /** The ranks that can run, in turn. */
  scheduled: Process[] = [];
  /** Tests and probes that have failed since any rank did anything else. */
  fruitlessPolls = 0;
  private readonly noted = new Map<number, Pick<Caveat, 'kind' | 'message'>>();
  private readonly wildcards = new Map<number, Set<Mailbox>>();

  constructor(ranks: Rank[], { countsOnly, limits }: JobOptions) {
    this.sites = ranks[0].surroundings.sites;
    this.budgets = makeBudgets(limits);
    this.types = new Datatypes(this.budgets.typePieces);
    this.groups = new Groups(this.budgets.members);
    const all = this.groups.of(Int32Array.from(ranks.keys()));
    this.communicators = [new Communicator(COMM_WORLD, COMM_WORLD, 'MPI_COMM_WORLD', all), undefined, undefined];
    this.communicatorRows = [{ name: 'MPI_COMM_WORLD', ranks: all.ranks }];
    this.communicatorRows[COMM_SELF] = { name: 'MPI_COMM_SELF', ranks: new Int32Array(0) };
    this.tally = new Tally(ranks.length, this.budgets);
    this.recorder = countsOnly ? undefined : new Recorder(ranks.length, this.sites, this.budgets.records);
    this.processes = ranks.map((rank) => new Process(rank, this));
  }

  schedule(process: Process): void {
    if (process.isScheduled) return;
    process.isScheduled = true;
    this.scheduled.push(process);
  }

  /** `maker` is the routine that makes it. */
  addCommunicator(maker: string, group: Group, topology?: Topology): Communicator {
    this.budgets.communicators.take(1);
    this.budgets.members.take(group.size);
    const row = this.communicatorRows.length;
    const name = `${maker.replace('MPI_', '')} ${row - COMM_SELF}`;
    const communicator = new Communicator(this.communicators.length, row, name, group, topology);
    this.communicators.push(communicator);
    this.communicatorRows.push({ name, ranks: group.ranks });
    return communicator;
  }

  blame(site: number, message = ''): Blame {
    const { file, line } = this.sites[site];
    return { file, line, message };
  }

  fault(message: string, places: Blame[]): Refused {
    return new Refused('fault', message, places);
  }

  note(site: number, kind: Caveat['kind'], message: string): void {
    if (!this.noted.has(site)) this.noted.set(site, { kind, message });
  }

  /** The program looks at what a wildcard matched. That matters if a second rank ever sends to the mailbox. */
  heedWildcard(site: number, mailbox: Mailbox): void {
    this.wildcards.set(site, (this.wildcards.get(site) ?? new Set()).add(mailbox));
  }

  /** One for each line and kind. */
  caveats(): Caveat[] {
    const wild = [...this.wildcards]
      .filter(([, mailboxes]) => [...mailboxes].some(({ hasRivals }) => hasRivals))
      .map(([site]): Caveat => ({ ...this.blame(site, WILDCARD), kind: 'wildcard' }));
    const noted = [...this.noted].map(([site, { kind, message }]): Caveat => ({ ...this.blame(site, message), kind }));
    const byPlace = new Map([...noted, ...wild].map((each) => [`${each.kind} ${each.line} ${each.file}`, each]));
    return [...byPlace.values()];
  }
}
