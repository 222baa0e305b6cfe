/** Waits in their patterns' colours, over spans that are greyed so that the two sets of colours cannot be confused. */
import { type TraceInfo, WAIT_LABELS, WAIT_PATTERNS, type WaitMarks } from '../../../engine/api';
import { fullLaneName } from '../../../model/lanes';
import { formatShare } from '../../../model/quantities';
import type { TimeRange } from '../../../model/scope';
import { formatDuration } from '../../../model/time';
import { bitmapOf } from '../../charts/Canvas';
import { inkOn, pixelOf } from '../../theme/colours';
import { inset } from '../../timeline/layout';
import type { Scene } from '../../timeline/scene';
import { type Strips, showsLanes } from '../../timeline/stripSource';

export type Marks = Strips & WaitMarks;

/** Little enough to leave the spans' labels legible. */
const VEIL = 0.42;
/** Even the briefest wait can be seen. */
const LEAST_ALPHA = 36;
const LOWEST_LABELLED = 11;
const NARROWEST_LABELLED = 60;
const THIN = 0.3;
const SOLID = 255;

const labelOf = ({ waits }: Marks, at: number): string => WAIT_LABELS[WAIT_PATTERNS[waits.pattern[at]]];

function grey(context: CanvasRenderingContext2D, { palette, width }: Scene, top: number, tall: number): void {
  context.fillStyle = palette.surface;
  context.globalCompositeOperation = 'color';
  context.fillRect(0, top, width, tall);
  context.globalCompositeOperation = 'source-over';
  context.globalAlpha = VEIL;
  context.fillRect(0, top, width, tall);
  context.globalAlpha = 1;
}

/** The fetched cells in their colours, a pixel each. A frame only stretches them. */
export class WaitPicture {
  private readonly picture: OffscreenCanvas;

  constructor(
    private readonly marks: Marks,
    private readonly colours: string[],
    /** Bursts keep their colours, so waits are then told from them by being thinner. */
    private readonly isOverBursts: boolean,
  ) {
    const { cover, pattern } = marks.waits;
    const pixels = colours.map((colour) => pixelOf(colour) & 0xffffff);
    this.picture = bitmapOf(marks.cells, marks.strips.length, (into) => {
      for (let at = 0; at < cover.length; at++) {
        if (cover[at] > 0)
          into[at] = pixels[pattern[at]] | ((LEAST_ALPHA + (cover[at] * (255 - LEAST_ALPHA)) / 255) << 24);
      }
    });
  }

  paint(context: CanvasRenderingContext2D, scene: Scene): void {
    const { startNs, cellNs, cells, stripOfBand } = this.marks;
    const { window, layout, width, height } = scene;
    const first = Math.max(0, Math.floor((window.startNs - startNs) / cellNs));
    const end = Math.min(cells, Math.ceil((window.endNs - startNs) / cellNs));
    const [left, right] = [first, end].map((cell) => scene.x(startNs + cell * cellNs));
    for (const band of scene.bands.filter(showsLanes)) {
      const strip = stripOfBand.get(band.id);
      const [top, tall] = inset(band.top, band.height);
      const isUnderPinned = !band.row.isPinned && layout.pinnedCount > 0 && top < layout.pinnedHeight;
      if (isUnderPinned) {
        context.save();
        context.beginPath();
        context.rect(0, layout.pinnedHeight, width, height);
        context.clip();
      }
      if (!this.isOverBursts) grey(context, scene, top, tall);
      if (strip !== undefined && first < end) {
        const bar = this.isOverBursts ? Math.ceil(THIN * tall) : tall;
        context.drawImage(
          this.picture,
          first,
          strip,
          end - first,
          1,
          left,
          top + ((tall - bar) >> 1),
          right - left,
          bar,
        );
        if (bar >= LOWEST_LABELLED && band.lanes.length === 1)
          this.label(context, scene, strip, first, end, top + tall / 2);
      }
      if (isUnderPinned) context.restore();
    }
  }

  private label(context: CanvasRenderingContext2D, scene: Scene, strip: number, first: number, end: number, y: number) {
    const { marks } = this;
    const { cover, pattern, causeLane, waitNs } = marks.waits;
    const base = strip * marks.cells;
    const placeOf = (at: number) => scene.x(marks.startNs + (at - base) * marks.cellNs);
    for (let at = base + first, next = at + 1; at < base + end; at = next++) {
      if (cover[at] !== SOLID) continue;
      while (next < base + end && cover[next] === SOLID && waitNs[next] === waitNs[at]) next++;
      const left = Math.max(0, placeOf(at));
      const room = Math.min(scene.width, placeOf(next)) - left - 8;
      if (room < NARROWEST_LABELLED) continue;
      const texts = [`${labelOf(marks, at)}, for ${fullLaneName(scene.info.lanes, causeLane[at])}`, labelOf(marks, at)];
      context.fillStyle = inkOn(this.colours[pattern[at]]);
      context.fillText(texts.find((text) => context.measureText(text).width <= room) ?? '', left + 4, y + 0.5);
    }
  }
}

export function describeWaitAt(info: TraceInfo, marks: Marks, lane: number, pixel: TimeRange): string | undefined {
  const strip = marks.stripOfLane.get(lane);
  const cell = Math.floor(((pixel.startNs + pixel.endNs) / 2 - marks.startNs) / marks.cellNs);
  if (strip === undefined || cell < 0 || cell >= marks.cells) return undefined;
  const { cover, causeLane, waitNs } = marks.waits;
  const at = strip * marks.cells + cell;
  if (cover[at] === 0) return undefined;
  const wait = `${labelOf(marks, at)}: ${formatDuration(waitNs[at])} for ${fullLaneName(info.lanes, causeLane[at])}`;
  const isAlone = marks.strips[strip].length === 1 && waitNs[at] >= marks.cellNs;
  return isAlone ? wait : `${formatShare(cover[at] / SOLID)} waiting here, as in\n${wait}`;
}
