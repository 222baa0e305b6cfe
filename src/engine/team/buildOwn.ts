import { findMessageCalls } from '../../model/build/findMessageCalls';
import type { BuildRules, BuiltLane, LaneRecords } from '../../model/build/laneBuilder';
import { type BuiltGroup, buildGroup, type TraceBuilder } from '../../model/build/traceBuilder';
import { Arena } from '../../model/columns';
import { isMpiCall } from '../../model/mpi';
import type { Task } from '../../model/task';

/** A share's lanes, before its messages are matched. */
export interface OwnLanes {
  rules: BuildRules;
  groups: BuiltGroup[];
  /** By lane. */
  built: BuiltLane[];
  /** The lanes that use MPI. */
  talking: number[];
  /** By lane: the roots of its collectives, before any is filled in. */
  roots: Int32Array[];
}

export function* buildOwn(builder: TraceBuilder): Task<OwnLanes> {
  const { rules, groups: records } = builder.deal();
  const groups: BuiltGroup[] = [];
  // The memory of each group's records can go once it is built.
  for (let group: LaneRecords[] | undefined = records.shift(); group; group = records.shift()) {
    groups.push(buildGroup(group, rules, new Arena(false)));
    yield groups.length / (groups.length + records.length);
  }
  const built = groups.flatMap(({ lanes }) => lanes);
  const names = builder.dictionary.names.items;
  const isMpi = names.map(({ text }) => isMpiCall(text));
  const talking = built
    .filter(({ batch }) => batch.sent.peer.length > 0 || batch.spans.name.some((name) => isMpi[name]))
    .map(({ lane }) => lane);
  // The calls that send are found here, and those that receive where the sends go.
  yield* findMessageCalls(built, names, rules.tracks);
  return { rules, groups, built, talking, roots: built.map(({ batch }) => batch.collectives.root.slice()) };
}
