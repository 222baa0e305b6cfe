import type { Note } from '../../share/settings/story';
import { textWidth } from '../charts/text';
import { lanesOfKeys, trackOfName } from '../state/lookups';
import { rowHeight, rowTop } from '../timeline/layout';
import { rowOfSpan } from '../timeline/paintSelection';
import type { Scene } from '../timeline/scene';

/** A sticky note's, in both themes. `story.css` has them too. */
const [PAPER, INK] = ['#ffe27a', '#2b2305'];
const [WIDEST, LINE, PADDING, MOST_LINES] = [230, 14, 6, 3];

export interface PinnedNote {
  note: Note;
  lanes: Set<number>;
}

interface Box {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

export const pinned = (info: Scene['info'], note: Note): PinnedNote => ({
  note,
  lanes: new Set(lanesOfKeys(info, note.lanes)),
});

const linesOfNote = new WeakMap<Note, string[]>();

function wrap(context: CanvasRenderingContext2D, text: string): string[] {
  const lines = [''];
  for (const word of text.match(/\S{1,24}\s*/gu) ?? []) {
    if (lines.at(-1) && context.measureText(lines.at(-1) + word.trimEnd()).width > WIDEST) lines.push('');
    lines[lines.length - 1] += word;
  }
  const more = (i: number) => (i === MOST_LINES - 1 && lines.length > MOST_LINES ? '…' : '');
  return lines.slice(0, MOST_LINES).map((line, i) => line.trimEnd() + more(i));
}

/** The stretches of the screen, from the top, that the note's lanes have. */
function stripsOf(scene: Scene, { note, lanes }: PinnedNote): [top: number, bottom: number][] {
  const { layout, height } = scene;
  if (note.lanes.length === 0) return [[0, Math.min(height, layout.height)]];
  const track = note.span && trackOfName(scene.info, note.span.track);
  const rowOf = (lane: number) =>
    note.span && track !== undefined
      ? rowOfSpan(layout, { ...note, ...note.span, track, lane })
      : layout.rowOfLane[lane];
  const strips: [number, number][] = [];
  let before = -1;
  for (const row of Int32Array.from(lanes, rowOf).sort()) {
    if (row === before) continue;
    const top = Math.max(rowTop(scene, row), row < layout.pinnedCount ? 0 : layout.pinnedHeight);
    const bottom = Math.min(height, rowTop(scene, row) + rowHeight(layout, row));
    const last = strips.at(-1);
    if (bottom > top && last && top - last[1] < 1) last[1] = bottom;
    else if (bottom > top) strips.push([top, bottom]);
    before = row;
  }
  return strips;
}

const overlap = (a: Box, b: Box): boolean =>
  a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

/** Over what it is about, else under it, else beside it or within it; nowhere if other labels are in all those places. */
function placeLabel(scene: Scene, mark: Box, width: number, height: number, taken: Box[]): Box | undefined {
  const flush = Math.max(0, Math.min(scene.width - width, mark.left));
  const beside = mark.right + width < scene.width ? mark.right : mark.left > width ? mark.left - width : flush;
  const corners = [
    [flush, mark.top - height - 1],
    [flush, mark.bottom + 1],
    ...[0, 1, 2, 3].map((below) => [beside, mark.top + below * (height + 3)]),
  ];
  return corners
    .map(([left, top]) => ({ left, top, right: left + width, bottom: top + height }))
    .find((box) => box.top >= 0 && box.bottom <= scene.height && !taken.some((other) => overlap(box, other)));
}

function paintLabel(context: CanvasRenderingContext2D, { left, top, right, bottom }: Box, lines: string[]): void {
  context.fillStyle = PAPER;
  context.fillRect(left, top, right - left, bottom - top);
  context.lineWidth = 1;
  context.strokeStyle = INK;
  context.strokeRect(left + 0.5, top + 0.5, right - left - 1, bottom - top - 1);
  context.fillStyle = INK;
  for (const [i, line] of lines.entries())
    context.fillText(line, left + PADDING, top + (PADDING + 1) / 2 + (i + 0.5) * LINE);
}

export function paintNotes(context: CanvasRenderingContext2D, scene: Scene, notes: PinnedNote[]): void {
  const within = (ns: number) => Math.round(Math.max(-4, Math.min(scene.width + 4, scene.x(ns))));
  const labels: { box: Box; lines: string[] }[] = [];
  for (const own of notes) {
    const { note } = own;
    const [left, right] = [within(note.startNs), within(note.endNs)];
    const strips = right < 0 || left > scene.width ? [] : stripsOf(scene, own);
    if (strips.length === 0) continue;
    // Light within dark shows on any span.
    for (const [colour, lineWidth] of [
      [INK, 3.5],
      [PAPER, 2],
    ] as const) {
      Object.assign(context, { strokeStyle: colour, lineWidth });
      for (const [top, bottom] of strips)
        context.strokeRect(left, top + 1, right - left, Math.max(1, bottom - top - 2));
    }
    const lines = linesOfNote.get(note) ?? wrap(context, note.text);
    linesOfNote.set(note, lines);
    const width = Math.ceil(Math.max(...lines.map((line) => textWidth(context, line)))) + 2 * PADDING;
    const mark = { left: left - 2, right: right + 1, top: Math.round(strips[0][0]), bottom: Math.round(strips[0][1]) };
    const box = placeLabel(
      scene,
      mark,
      width,
      lines.length * LINE + PADDING,
      labels.map(({ box }) => box),
    );
    if (box) labels.push({ box, lines });
  }
  for (const { box, lines } of labels) paintLabel(context, box, lines);
}
