import type { TraceInfo } from '../../engine/api';
import { fullLaneName } from '../../model/lanes';
import type { AxisSpec } from '../charts/Plot';

/** One row of a map, which may stand for several neighbouring lanes. */
export function nameRow({ lanes }: TraceInfo, row: number[]): string {
  const first = fullLaneName(lanes, row[0]);
  return row.length > 1 ? `${first} to ${fullLaneName(lanes, row[row.length - 1])}` : first;
}

const LABEL_HEIGHT = 13;
const LONGEST_LABEL = 12;
const LONGEST_SAVED_LABEL = 36;

/** A thread is known by the start of its name and by its number; any other lane by its end. */
export function shortened(name: string, letters: number): string {
  if (name.length <= letters) return name;
  const [own = '', text, id] = /([^·\s][^·]*) (\d{3,6})$/.exec(name) ?? [];
  if (!own) return `…${name.slice(1 - letters)}`;
  return own.length <= letters ? own : `${text.slice(0, letters - id.length - 2)}… ${id}`;
}

/** `Rank 3.1` for a numbered thread, and `R3 GPU0 s7` for a stream. Any other name is no number, and stays. */
export const briefLaneName = (name: string): string =>
  name
    .replace(
      /^(?:Rank (\d+) · |.* · )GPU (\d+) stream (\d+)$/,
      (_, rank, gpu, stream) => `${rank ? `R${rank} ` : ''}GPU${gpu} s${stream}`,
    )
    .replace(/^Rank (\d+) · .*thread ?(?:\d+\.)*(\d+)$/i, 'Rank $1.$2');

/** An axis of lanes from the top down, with a label on as many rows as have room. */
export function laneAxis(info: TraceInfo, rows: number[][]): AxisSpec {
  const nameAt = (tick: number) => fullLaneName(info.lanes, rows[Math.floor(tick)][0]);
  return {
    domain: [rows.length, 0],
    ticks(length) {
      const every = 2 ** Math.max(0, Math.ceil(Math.log2((LABEL_HEIGHT * rows.length) / length)));
      return rows.flatMap((_, row) => (row % every === 0 ? [row + 0.5] : []));
    },
    format: (tick) => shortened(briefLaneName(nameAt(tick)), LONGEST_LABEL),
    formatWhole: (tick) => shortened(nameAt(tick), LONGEST_SAVED_LABEL),
  };
}

/** The room that `laneAxis` needs, in pixels. */
export const LANE_AXIS_WIDTH = 84;
