import {
  type BurstAxis,
  type BurstCells,
  type CellRange,
  fractionOn,
  IS_FIRST,
  IS_LIT,
  IS_SPARSE,
} from '../../../engine/api';
import { bitmapOf } from '../../charts/Canvas';
import { rampPixels } from '../../charts/legends';
import { categoryColour, type Palette, pixelOf } from '../../theme/colours';
import { type Band, inset } from '../../timeline/layout';
import type { Scene } from '../../timeline/scene';

export interface FetchedBursts extends CellRange, BurstCells {
  /** By band id, and by lane. */
  strips: Map<string, number>;
  stripOfLane: Map<number, number>;
  hasBrush: boolean;
}

/** Dimmed bursts are grey, so that both ends of the ramp stand out among them in either theme. */
const DIMMED_ALPHA = 0x50;
const SPARSE_ALPHA = 0x70;
/** The first cell of a burst is paler, which parts it from a neighbour of the same colour. */
const FIRST_ALPHA = 0xa0;

export const showsLane = ({ row }: Band): boolean => row.kind === 'lane' && !row.showsEvents;

export const unmeasuredColour = (palette: Palette): string => categoryColour(palette, 'unknown');

/** The fetched cells in their colours, a pixel each. A frame only stretches them. */
export class BurstPicture {
  private readonly picture: OffscreenCanvas;

  constructor(
    readonly fetched: FetchedBursts,
    axis: BurstAxis,
    palette: Palette,
  ) {
    const { values, flags, cellCount, strips, hasBrush } = fetched;
    const [ramp, fractionOf, unmeasured] = [
      rampPixels(palette.ramp),
      fractionOn(axis),
      pixelOf(unmeasuredColour(palette)),
    ];
    const dimmed = (pixelOf(palette.muted) & 0xffffff) | (DIMMED_ALPHA << 24);
    this.picture = bitmapOf(cellCount, strips.size, (pixels) => {
      let [last, colour] = [Number.NaN, unmeasured];
      for (let i = 0; i < flags.length; i++) {
        const flag = flags[i];
        if (flag === 0) continue;
        if (hasBrush && !(flag & IS_LIT)) {
          pixels[i] = dimmed;
          continue;
        }
        if (values[i] !== last) {
          last = values[i];
          colour = Number.isFinite(last)
            ? ramp[Math.max(0, Math.min(255, Math.round(255 * fractionOf(last))))]
            : unmeasured;
        }
        const alpha = flag & IS_LIT ? 0xff : flag & IS_SPARSE ? SPARSE_ALPHA : flag & IS_FIRST ? FIRST_ALPHA : 0xff;
        pixels[i] = (colour & 0xffffff) | (alpha << 24);
      }
    });
  }

  paint(context: CanvasRenderingContext2D, { x, width }: Scene, band: Band): void {
    const { strips, level, firstCell, cellCount } = this.fetched;
    const strip = strips.get(band.id);
    if (strip === undefined) return;
    const [top, height] = inset(band.top, band.height);
    const left = x(firstCell * 2 ** level);
    const cellWidth = (x((firstCell + cellCount) * 2 ** level) - left) / cellCount;
    const first = Math.max(0, Math.floor(-left / cellWidth));
    const count = Math.min(cellCount, Math.ceil((width - left) / cellWidth)) - first;
    if (count > 0)
      context.drawImage(this.picture, first, strip, count, 1, left + first * cellWidth, top, count * cellWidth, height);
  }
}

/** Covers the lanes' spans, and draws their bursts if those have come. */
export function paintBursts(context: CanvasRenderingContext2D, scene: Scene, picture: BurstPicture | undefined): void {
  const { bands, layout, palette, width, height } = scene;
  const paint = (band: Band) => {
    const [top, tall] = inset(band.top, band.height);
    context.fillRect(0, top, width, tall);
    picture?.paint(context, scene, band);
  };
  const isFixed = ({ row }: Band) => row.isPinned && layout.pinnedCount > 0;
  context.save();
  context.fillStyle = palette.trough;
  for (const band of bands) if (showsLane(band) && isFixed(band)) paint(band);
  context.beginPath();
  context.rect(0, layout.pinnedHeight, width, height);
  context.clip();
  for (const band of bands) if (showsLane(band) && !isFixed(band)) paint(band);
  context.restore();
}
