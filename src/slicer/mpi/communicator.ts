import type { Group } from './group';
import { Mailbox } from './mailbox';
import type { Meeting } from './meeting';

export interface Grid {
  kind: 'grid';
  dimensions: number[];
  periodic: boolean[];
}

export interface Edges {
  ranks: number[];
  weights?: number[];
}

/** Both lists are by rank. */
export interface Graph {
  kind: 'graph' | 'distributed';
  sources: Edges[];
  destinations: Edges[];
}

export type Topology = Grid | Graph;

/** One object for all of its members. */
export class Communicator {
  readonly size: number;
  /** The collectives that some member has yet to call, by their number. */
  readonly meetings = new Map<number, Meeting>();
  /** Where those meet who call `MPI_Comm_create_group`, by group and tag. */
  subsets?: Map<string, Communicator>;
  private mailboxes?: (Mailbox | undefined)[];
  private collectivesCalled?: Int32Array;

  /** `row` is among the trace's communicators. */
  constructor(
    readonly handle: number,
    readonly row: number,
    readonly name: string,
    readonly group: Group,
    readonly topology?: Topology,
  ) {
    this.size = group.size;
  }

  mailbox(member: number): Mailbox {
    this.mailboxes ??= new Array(this.size).fill(undefined);
    this.mailboxes[member] ??= new Mailbox(this.size);
    return this.mailboxes[member];
  }

  nextCollective(member: number): number {
    this.collectivesCalled ??= new Int32Array(this.size);
    return this.collectivesCalled[member]++;
  }
}
