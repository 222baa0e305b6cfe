/** While the Source tab has a line that makes MPI calls, those stay bright on the timeline and all else is veiled. */
import { type ReactNode, useMemo, useState } from 'react';
import type { SourceRange } from '../../../engine/api';
import { bitmapOf } from '../../charts/Canvas';
import { engine, useApp, useTrace } from '../../state/store';
import { useAnalysis } from '../../state/useAnalysis';
import { pixelOf, usePalette } from '../../theme/colours';
import { inset } from '../../timeline/layout';
import { type Overlay, useOverlay } from '../../timeline/overlays';
import type { Scene } from '../../timeline/scene';
import { StripSource, type Strips, showsLanes } from '../../timeline/stripSource';
import { describeLine } from './lineLinks';
import { rangeAt } from './listing';

/** Over the arrows, which would otherwise hide the calls. */
const LEVEL = 112;
const VEIL_ALPHA = 185;

type Cells = Strips & { marks: Uint8Array };

function paintVeil(context: CanvasRenderingContext2D, scene: Scene, cells: Cells, veil: OffscreenCanvas): void {
  const { window, layout, width, height } = scene;
  const first = Math.max(0, Math.floor((window.startNs - cells.startNs) / cells.cellNs));
  const end = Math.min(cells.cells, Math.ceil((window.endNs - cells.startNs) / cells.cellNs));
  if (first >= end) return;
  const [left, right] = [first, end].map((cell) => scene.x(cells.startNs + cell * cells.cellNs));
  for (const band of scene.bands.filter(showsLanes)) {
    const strip = cells.stripOfBand.get(band.id);
    if (strip === undefined) continue;
    const [top, tall] = inset(band.top, band.height);
    const from = band.row.isPinned || layout.pinnedCount === 0 ? top : Math.max(top, layout.pinnedHeight);
    if (from < Math.min(height, top + tall) && left < width)
      context.drawImage(veil, first, strip, end - first, 1, left, from, right - left, top + tall - from);
  }
}

function Veil({ file, line, lastLine }: SourceRange): ReactNode {
  const [{ handle }, { surface }] = [useTrace(), usePalette()];
  const [cells, setCells] = useState<Cells>();
  const source = useMemo(
    () =>
      new StripSource(
        (request) => engine.analyse(handle, 'lineCells', { ...request, at: { file, line, lastLine } }),
        setCells,
      ),
    [handle, file, line, lastLine],
  );
  const overlay = useMemo((): Overlay => {
    const pixel = (pixelOf(surface) & 0xffffff) | (VEIL_ALPHA << 24);
    const veil =
      cells &&
      bitmapOf(cells.cells, cells.strips.length, (into) => {
        for (let at = 0; at < cells.marks.length; at++) if (cells.marks[at] === 0) into[at] = pixel;
      });
    return {
      level: LEVEL,
      paint(context, scene) {
        source.follow(scene);
        if (cells && veil) paintVeil(context, scene, cells, veil);
      },
      legend: <li aria-busy={!cells}>Bright: calls of {describeLine({ file, line })}</li>,
    };
  }, [source, cells, surface, file, line]);
  useOverlay(overlay);
  return null;
}

export function LineOnTimeline(): ReactNode {
  const { prediction } = useTrace().info;
  const chosen = useApp(({ view }) => ((view.tab ?? 'source') === 'source' ? view.source : undefined));
  const at = prediction && rangeAt(prediction.slice, chosen);
  const { value, pending } = useAnalysis('lineCalls', at && { at, scope: {} });
  return at && !pending && Boolean(value?.calls) && <Veil key={`${at.file}:${at.line}`} {...at} />;
}
