/** Sums of whatever traffic is shown to it: by kind, by size, over time and by algorithm. */
import { isWithin } from '../../model/messageFilter';
import { firstAtLeast } from '../../model/search';
import { NONE } from '../../model/trace';
import { TRAFFIC_KINDS } from '../../model/traffic';
import type { CollectiveModel } from './collectiveModel';
import type { KindSeries, KindVolume, ModelledCalls, TrafficOverTime } from './results';
import { COLLECTIVE, SIZE_CLASSES, sizeClass, type TrafficWindow } from './window';

/** Says whether what a rank sends to `target` is to be counted. `row` is that of a measured message, or `NONE`. */
export type Taker = (target: number, messages: number, bytes: number, lane: number, row: number) => boolean;

export class TrafficTally {
  private readonly volumes = TRAFFIC_KINDS.map(() => ({ messages: 0, bytes: 0 }));
  private readonly sizes = TRAFFIC_KINDS.map(() => new Float64Array(SIZE_CLASSES));
  private readonly series: KindSeries[];
  private readonly likeMessages: Float64Array;
  private readonly likeBytes: Float64Array;
  private readonly startNs: number;
  private readonly endNs: number;

  constructor(
    private readonly window: TrafficWindow,
    private readonly model: CollectiveModel | undefined,
    private readonly columns: number,
  ) {
    const column = () => new Float64Array(columns);
    this.series = TRAFFIC_KINDS.map((kind) => ({ kind, messages: column(), bytes: column() }));
    this.likeMessages = new Float64Array(model?.likes.length ?? 0);
    this.likeBytes = new Float64Array(this.likeMessages.length);
    this.startNs = window.ranges[0]?.startNs ?? 0;
    this.endNs = window.ranges.at(-1)?.endNs ?? 0;
  }

  /** Counts all that a rank sends in the window and `takes` accepts: measured, modelled, or known in sum. */
  addRank(source: number, takes: Taker): void {
    const { window, model, volumes, sizes } = this;
    const { batches, totals = [] } = window.trace;
    window.visitSends(source, (target, bytes, kind, lane, row) => {
      if (!takes(target, 1, bytes, lane, row)) return;
      const { sent } = batches[lane];
      volumes[kind].messages++;
      volumes[kind].bytes += bytes;
      sizes[kind][sizeClass(bytes)]++;
      if (this.columns > 0) addAt(this.series[kind], this.columnOf(sent.sendNs[row]), 1, bytes);
    });
    const { filter } = window.request;
    model?.visitSends(source, (target, messages, bytes, like) => {
      if (filter?.tags || (filter?.bytes && !isWithin(Math.round(bytes / messages), filter.bytes))) return;
      if (!takes(target, messages, bytes, NONE, NONE)) return;
      volumes[COLLECTIVE].messages += messages;
      volumes[COLLECTIVE].bytes += bytes;
      // Any other call of no bytes is one whose size was not recorded.
      const { family, size } = model.likes[like];
      if (size > 0 || family === 'barrier') sizes[COLLECTIVE][sizeClass(bytes / messages)] += messages;
      this.likeMessages[like] += messages;
      this.likeBytes[like] += bytes;
    });
    if (window.lanesOfRank[source].length === 0 || !window.isMember[source]) return;
    for (const { kind, source: sources, target, messages, bytes } of totals) {
      if (!window.request.kinds.includes(kind)) continue;
      const volume = volumes[TRAFFIC_KINDS.indexOf(kind)];
      for (let row = firstAtLeast(sources, source); sources[row] === source; row++) {
        if (!window.isMember[target[row]] || !takes(target[row], messages[row], bytes[row], NONE, NONE)) continue;
        volume.messages += messages[row];
        volume.bytes += bytes[row];
      }
    }
  }

  kinds(): KindVolume[] {
    return TRAFFIC_KINDS.map((kind, i): KindVolume => {
      const volume = { kind, ...this.volumes[i] };
      const totals = this.window.trace.totals?.find((each) => each.kind === kind);
      if (!totals) {
        const sizes = this.window.trace.lacksSizes ? undefined : [...this.sizes[i]];
        return { ...volume, isModelled: i === COLLECTIVE, sizes };
      }
      // A monitor's sizes are those of all its pairs together.
      const { isModelled, sizes, sizesIncludeCollective } = totals;
      const isWhole = volume.messages === totals.messages.reduce((sum, count) => sum + count, 0);
      return { ...volume, isModelled, ...(isWhole && { sizes, sizesIncludeCollective }) };
    }).filter(({ messages, bytes }) => messages + bytes > 0);
  }

  /** The heaviest first, each with the row of its earliest call. */
  models(): (ModelledCalls & { firstCall: number })[] {
    const { model } = this;
    const rows = new Map<string, ModelledCalls & { firstCall: number }>();
    model?.likes.forEach(({ family, algorithm, count, first }, like) => {
      if (this.likeMessages[like] === 0) return;
      const key = `${family} ${algorithm}`;
      const row = rows.get(key) ?? { family, algorithm, calls: 0, messages: 0, bytes: 0, firstCall: first };
      rows.set(key, row);
      row.calls += count;
      row.messages += this.likeMessages[like];
      row.bytes += this.likeBytes[like];
      if (model.calls.timeNs[first] < model.calls.timeNs[row.firstCall]) row.firstCall = first;
    });
    return [...rows.values()].sort((a, b) => b.bytes - a.bytes || b.messages - a.messages);
  }

  /** Each collective gets the share of its like calls' traffic that its size gives it. */
  overTime(): TrafficOverTime | undefined {
    const { model, startNs, endNs, columns } = this;
    if (columns === 0 || endNs <= startNs || this.window.trace.timeAxis === 'none') return undefined;
    const modelled = {
      ...this.series[COLLECTIVE],
      messages: new Float64Array(columns),
      bytes: new Float64Array(columns),
    };
    model?.likeOfCall.forEach((like, call) => {
      if (like === NONE) return;
      const { count, size } = model.likes[like];
      const share = size > 0 ? model.calls.bytes[call] / size : 1 / count;
      addAt(
        modelled,
        this.columnOf(model.calls.timeNs[call]),
        this.likeMessages[like] / count,
        this.likeBytes[like] * share,
      );
    });
    const series = this.series.with(COLLECTIVE, modelled).filter((_, kind) => this.volumes[kind].messages > 0);
    return { extent: { startNs, endNs }, series };
  }

  private columnOf(ns: number): number {
    return Math.min(this.columns - 1, Math.floor(((ns - this.startNs) / (this.endNs - this.startNs)) * this.columns));
  }
}

function addAt(series: KindSeries, column: number, messages: number, bytes: number): void {
  series.messages[column] += messages;
  series.bytes[column] += bytes;
}
