/** Which rows the timeline has, in order: the lane tree as the view folds, filters and sorts it. */
import type { Layer, TraceInfo } from '../../engine/api';
import { isContainer } from '../../model/lanes';
import { NONE } from '../../model/trace';
import type { View } from '../../share/view';
import { leftOutLanes } from '../excerpt/leftOutLanes';
import { counterChoices, laneHasCounter, lanesOfKeys, trackOfName } from '../state/lookups';
import { perTrace } from '../state/store';
import { lanesOfOtherSide } from './sides';

export interface Row {
  id: string;
  /** A `lane` row stands for a lane, or a collapsed node; the others but `heading` are parts of the lane above them. */
  kind: 'heading' | 'lane' | 'layer' | 'counter' | 'events';
  lane: number;
  /** The lanes that it draws. */
  lanes: number[];
  layer: Layer;
  counter: number;
  /** It draws its lane's events: an `events` row does, and so does a lane that has nothing else. */
  showsEvents: boolean;
  label: string;
  indent: number;
  /** The node whose block it is in. */
  node: number;
  /** Whether its lane is open; absent if there is nothing to open. */
  isOpen?: boolean;
  /** A `layer` that is drawn low, under a closed lane. */
  subLane?: 'plain' | 'labelled';
  isPinned: boolean;
}

export type RowChoices = Pick<
  View,
  'collapsed' | 'expanded' | 'pinned' | 'hidden' | 'order' | 'threads' | 'track' | 'counters' | 'spes' | 'subLanes'
>;

const MOST_LANES_WITH_THREADS = 24;

/** By parent + 1, so that the roots come first. */
export const childrenOf = perTrace(({ lanes }) => {
  const children = Array.from({ length: lanes.length + 1 }, (): number[] => []);
  lanes.forEach(({ parent }, lane) => void children[parent + 1].push(lane));
  return (lane: number): number[] => children[lane + 1];
});

/** Threads are folded away to keep many ranks in sight. Where there are not several, the threads are what there is to see. */
export const showsThreads = ({ lanes, hosts, cell, rankCount }: TraceInfo, threads: boolean | undefined): boolean =>
  threads ?? (hosts !== undefined || (!cell && (rankCount <= 1 || lanes.length <= MOST_LANES_WITH_THREADS)));

/** Tracks whose spans stand for other lanes, and say little without their labels. */
const holderTracks = perTrace(
  ({ names, trackOfName }) => new Set(names.flatMap(({ lane }, name) => (lane === undefined ? [] : trackOfName[name]))),
);

const TRACK_ORDER = ['state', 'stack', 'values'];

class RowList {
  readonly rows: Row[] = [];
  private readonly collapsed: Set<number>;
  private readonly expanded: Set<number>;
  private readonly absent: Set<number>;
  private readonly place: Map<number, number>;
  private readonly layer: Layer;
  private readonly counters: number[];
  private readonly threads: boolean;
  private readonly subLanes: boolean;

  constructor(
    private readonly info: TraceInfo,
    choices: RowChoices,
  ) {
    const lanes = (keys: string[]) => lanesOfKeys(info, keys);
    const otherSide = lanesOfOtherSide(info, choices.spes);
    this.subLanes = choices.subLanes;
    this.collapsed = new Set(lanes(choices.collapsed));
    this.expanded = new Set(lanes(choices.expanded));
    this.absent = new Set([...lanes([...choices.hidden, ...choices.pinned]), ...otherSide, ...leftOutLanes(info)]);
    this.place = new Map(lanes(choices.order).map((lane, place) => [lane, place]));
    this.layer = { track: trackOfName(info, choices.track) };
    this.counters = counterChoices(info).flatMap(({ name, counter }) =>
      choices.counters.includes(name) ? [counter] : [],
    );
    this.threads = showsThreads(info, choices.threads);
    for (const lane of lanes(choices.pinned)) {
      if (!isContainer(info.lanes[lane]) && !choices.hidden.includes(info.lanes[lane].key) && !otherSide.includes(lane))
        this.addLane(lane, 0, NONE, true);
    }
    this.addChildren(NONE, 0, NONE, false);
  }

  private children(parent: number): number[] {
    const placeOf = (lane: number) => this.place.get(lane) ?? this.place.size;
    const present = childrenOf(this.info)(parent).filter((lane) => !this.absent.has(lane) && !this.isUnusedDisk(lane));
    return this.place.size > 0 ? present.sort((a, b) => placeOf(a) - placeOf(b)) : present;
  }

  /** Commands that are passed through to a drive look like requests to a device, but never complete as such. */
  private isUnusedDisk(lane: number): boolean {
    return this.info.lanes[lane].kind === 'device' && this.info.contents[lane].rows.length === 0;
  }

  private addChildren(parent: number, indent: number, node: number, isPinned: boolean): void {
    const children = this.children(parent);
    const sleepers = this.threads ? [] : children.filter((lane) => this.info.contents[lane].sleeps);
    const folds = sleepers.length > 1;
    for (const lane of children) {
      if (isContainer(this.info.lanes[lane])) this.addContainer(lane);
      else if (!folds || !this.info.contents[lane].sleeps) this.addLane(lane, indent, node, isPinned);
      else if (lane === sleepers[0]) {
        const label = `${sleepers.length} sleeping threads`;
        this.add({ kind: 'lane', lane: parent, lanes: sleepers, label }, indent + 1, node, isPinned);
      }
    }
  }

  /** The ranks and processes below a container. */
  private members(container: number): number[] {
    return this.children(container).flatMap((lane) =>
      isContainer(this.info.lanes[lane]) ? this.members(lane) : [lane],
    );
  }

  private addContainer(lane: number): void {
    const { kind, name } = this.info.lanes[lane];
    const isOpen = !this.collapsed.has(lane);
    const node = kind === 'node' ? lane : NONE;
    if (kind === 'group') this.add({ kind: 'heading', lane, lanes: [], label: name, isOpen }, 0, NONE, false);
    if (isOpen) {
      this.addChildren(lane, 0, node, false);
      return;
    }
    const lanes = this.members(lane);
    const hasRanks = lanes.some((member) => this.info.lanes[member].rank !== NONE);
    const noun = hasRanks ? 'rank' : this.info.lanes[lanes[0]]?.kind === 'cpu' ? 'CPU' : 'lane';
    this.add(
      { kind: 'lane', lane, lanes, label: `${lanes.length} ${noun}${lanes.length === 1 ? '' : 's'}` },
      0,
      node,
      false,
    );
  }

  private addLane(lane: number, indent: number, node: number, isPinned: boolean): void {
    const { info } = this;
    const { rows, counters, hasEvents } = info.contents[lane];
    const hasChildren = childrenOf(info)(lane).length > 0;
    const label = info.lanes[lane].name;
    // A lane that only measures shows its first counter in place of spans, and opens into the others.
    const onlyMeasures = rows.length === 0 && counters.length > 0;
    const showsEvents = hasEvents && rows.length === 0 && !onlyMeasures;
    const canOpen = rows.length > 0 || (hasEvents && !showsEvents) || hasChildren || counters.length > 1;
    const isOpen = canOpen ? this.expanded.has(lane) : undefined;
    const chosen = this.counters.filter((counter) => laneHasCounter(info, lane, counter));
    const own = onlyMeasures ? (chosen[0] ?? counters[0]) : NONE;
    this.add({ kind: 'lane', lane, label, isOpen, counter: own, showsEvents }, indent, node, isPinned);

    const addPart = (part: Partial<Row> & Pick<Row, 'kind' | 'label'>) =>
      this.add({ lane, ...part }, indent + 1, node, isPinned);
    if (isOpen) {
      const kindOrder = (track: number) => TRACK_ORDER.indexOf(info.tracks[track].kind);
      for (const layer of rows.toSorted((a, b) => kindOrder(a.track) - kindOrder(b.track))) {
        addPart({ kind: 'layer', layer, label: layer.depth === 0 ? info.tracks[layer.track].name : '' });
      }
      if (hasEvents && !showsEvents) addPart({ kind: 'events', label: 'Events', showsEvents: true });
    } else if (this.subLanes) {
      for (const layer of rows) {
        const { name, shown } = info.tracks[layer.track];
        if (shown)
          addPart({
            kind: 'layer',
            layer,
            label: name,
            subLane: holderTracks(info).has(layer.track) ? 'labelled' : 'plain',
          });
      }
    }
    for (const counter of isOpen && onlyMeasures ? counters : chosen) {
      const name = counterChoices(info).find((choice) => choice.counter === counter)?.name ?? '';
      if (counter !== own) addPart({ kind: 'counter', counter, label: name });
    }
    if (isOpen || this.threads) this.addChildren(lane, indent + 1, node, isPinned);
  }

  private add(
    row: Partial<Row> & Pick<Row, 'kind' | 'lane' | 'label'>,
    indent: number,
    node: number,
    isPinned: boolean,
  ): void {
    const { kind, lane, label, isOpen, lanes = [lane], layer = this.layer, counter = NONE, showsEvents = false } = row;
    const id = `${kind}/${lane}/${layer.track}/${layer.depth}/${counter}/${lanes.length}`;
    this.rows.push({
      id,
      kind,
      lane,
      lanes,
      layer,
      counter,
      showsEvents,
      label,
      indent,
      node,
      isOpen,
      isPinned,
      subLane: row.subLane,
    });
  }
}

/** Pinned rows come first. */
export const buildRows = (info: TraceInfo, choices: RowChoices): Row[] => new RowList(info, choices).rows;
