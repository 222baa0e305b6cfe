/** Draws the lanes. Pan and zoom come straight from the store to the canvas, with no React render between. */
import type { MessageRef, OpenTrace } from '../../engine/api';
import { shownName } from '../../model/naming';
import { firstAtLeast } from '../../model/search';
import { NONE } from '../../model/trace';
import { drawings, prepareCanvas } from '../charts/Canvas';
import { lensOf, useLensStore } from '../state/lens';
import { findName, spanOfSelection } from '../state/lookups';
import { windowOf } from '../state/navigation';
import { useApp } from '../state/store';
import { colourByOf } from '../theme/colourBy';
import { paletteOf } from '../theme/colours';
import { covers, type Fetched, fetchViewport, type Need } from './fetched';
import { type Band, bandsOf, inset, LOWEST_APART, type Scrolled } from './layout';
import { OVER_ARROWS, OVER_SELECTION, paintOverlay, useOverlays } from './overlays';
import { paintArrows, paintChosenArrows } from './paintArrows';
import { type CounterScales, counterScales, paintCounter, paintEvents } from './paintCounters';
import { paintLosses } from './paintLosses';
import { paintSelection } from './paintSelection';
import { SpanPicture } from './paintSpans';
import { paintWakePath } from './paintWakePath';
import type { Pointed, Scene } from './scene';

/** Boundaries that are closer than this would only darken the picture. */
const NARROWEST_RULED_ITERATION = 40;

/** Shows in the browser's profiler, and to the benchmark, without piling up. */
function measure(name: string, start: number): void {
  performance.measure(name, { start });
  performance.clearMeasures(name);
}

export class Painter {
  /** What the last frame showed. */
  scene?: Scene;
  private scrolled?: Scrolled;
  private bands: Band[] = [];
  private fetched?: Fetched;
  private picture?: SpanPicture;
  private scales: CounterScales = new Map();
  private pointed: Pointed = {};
  /** The selected message, or those of the selected span. */
  private selectedMessages: MessageRef[] = [];
  private wakePath: Scene['wakePath'] = {};
  private highlight = { words: [] as string[], name: NONE };
  private frame = 0;
  private isFetching = false;
  private isStopped = false;
  private readonly subscriptions: (() => void)[];

  /** `onFetched` hears of each answer from the store, or why there was none. */
  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly trace: OpenTrace,
    private readonly onFetched: (result: Fetched | Error) => void,
  ) {
    drawings.set(canvas, (context) => {
      if (this.scrolled) this.draw(context, { ...this.compose(this.scrolled), pointed: {} });
    });
    this.subscriptions = [
      useApp.subscribe((now, before) => {
        if (now.view !== before.view || now.theme !== before.theme || now.structure !== before.structure)
          this.schedule();
      }),
      useLensStore.subscribe(() => this.schedule()),
      useOverlays.subscribe(() => this.schedule()),
    ];
  }

  stop(): void {
    this.isStopped = true;
    for (const unsubscribe of this.subscriptions) unsubscribe();
    cancelAnimationFrame(this.frame);
  }

  /** Paints at once, so that the canvas never lags behind the lanes' labels. */
  place(scrolled: Scrolled): void {
    this.scrolled = scrolled;
    this.bands = bandsOf(scrolled, 0);
    this.paint();
  }

  point(pointed: Pointed): void {
    this.pointed = pointed;
    this.schedule();
  }

  showMessages(messages: MessageRef[]): void {
    this.selectedMessages = messages;
    this.schedule();
  }

  showWakePath(wakePath: Scene['wakePath']): void {
    this.wakePath = wakePath;
    this.schedule();
  }

  /** After a question has failed, no other is asked until this. */
  fetchAgain(): void {
    this.isFetching = false;
    this.schedule();
  }

  private schedule(): void {
    this.frame ||= requestAnimationFrame(() => this.paint());
  }

  private paint(): void {
    cancelAnimationFrame(this.frame);
    this.frame = 0;
    const { scrolled } = this;
    if (!scrolled || scrolled.width <= 0 || scrolled.height <= 0 || this.isStopped) return;
    if (useApp.getState().trace !== this.trace) return;
    const start = performance.now();
    const scene = this.compose(scrolled);
    this.scene = scene;
    const arrows = scene.view.arrows && scene.info.counts.messages > 0;
    const need = { ...scene, arrows, spareBands: () => bandsOf(scrolled, scrolled.height / 3) };
    const isComplete = covers(this.fetched, need);
    if (!isComplete) this.fetch(need);

    this.draw(prepareCanvas(this.canvas, scene), scene);
    measure('strobe:paint', start);
    if (isComplete && !useApp.getState().isDrawn) useApp.setState({ isDrawn: true });
  }

  private draw(context: CanvasRenderingContext2D, scene: Scene): void {
    context.imageSmoothingEnabled = false;
    this.paintBands(context, scene);
    const paintOverlays = (from: number, below: number) => {
      for (const overlay of useOverlays.getState())
        if (overlay.level >= from && overlay.level < below) paintOverlay(overlay, context, scene);
    };
    paintOverlays(Number.NEGATIVE_INFINITY, OVER_ARROWS);
    paintLosses(context, scene);
    paintBoundaries(context, scene);
    if (scene.view.arrows && this.fetched?.viewport.arrows) paintArrows(context, scene, this.fetched.viewport.arrows);
    paintOverlays(OVER_ARROWS, OVER_SELECTION);
    paintWakePath(context, scene);
    paintSelection(context, scene);
    paintOverlays(OVER_SELECTION, Number.POSITIVE_INFINITY);
    paintChosenArrows(
      context,
      scene,
      scene.pointed.message ? [...this.selectedMessages, scene.pointed.message] : this.selectedMessages,
    );
  }

  private compose(scrolled: Scrolled): Scene {
    const state = useApp.getState();
    const { view } = state;
    const { info } = this.trace;
    const window = windowOf(state);
    const pixelsPerNs = scrolled.width / (window.endNs - window.startNs);
    if (this.highlight.words !== view.highlight) {
      this.highlight = {
        words: view.highlight,
        name: view.highlight.length === 2 ? findName(info, view.highlight[0], view.highlight[1]) : NONE,
      };
    }
    return {
      ...scrolled,
      info,
      view,
      window,
      palette: paletteOf(state.theme),
      colourBy: colourByOf(info, view),
      highlight: shownName(lensOf(info), this.highlight.name),
      lens: lensOf(info),
      bands: this.bands,
      fetched: this.fetched,
      pointed: this.pointed,
      selectedSpan: spanOfSelection(info, view.selection),
      boundariesNs: state.structure.value?.loops.map(({ boundariesNs }) => boundariesNs) ?? [],
      wakePath: this.wakePath,
      x: (ns) => (ns - window.startNs) * pixelsPerNs,
    };
  }

  /** One question at a time. Until it is answered, frames stretch the last answer. */
  private fetch(need: Need): void {
    if (this.isFetching) return;
    this.isFetching = true;
    const start = performance.now();
    fetchViewport(this.trace, need).then(
      (fetched) => {
        measure('strobe:viewport', start);
        this.isFetching = false;
        this.fetched = fetched;
        this.scales = counterScales(fetched, this.bands);
        this.onFetched(fetched);
        this.schedule();
      },
      (error: Error) => this.isStopped || this.onFetched(error),
    );
  }

  private paintBands(context: CanvasRenderingContext2D, scene: Scene): void {
    const { fetched, palette, colourBy, highlight, lens, width, layout } = scene;
    const look = this.picture?.look;
    const isStale =
      this.picture?.fetched !== fetched ||
      look?.palette !== palette ||
      look.colourBy !== colourBy ||
      look.lens.rules !== lens.rules ||
      look.highlight !== highlight;
    if (fetched && isStale)
      this.picture = new SpanPicture(fetched, { info: scene.info, palette, colourBy, highlight, lens });
    let isOverPinned = false;
    for (let at = 0; at < scene.bands.length; at++) {
      const band = scene.bands[at];
      if (band.row.isPinned && layout.pinnedCount > 0 && !isOverPinned) {
        isOverPinned = true;
        context.clearRect(0, 0, width, layout.pinnedHeight);
      }
      if (band.row.kind === 'heading') continue;
      if (band.height >= LOWEST_APART && band.row.kind !== 'layer' && band.row.kind !== 'events') {
        const [top, height] = inset(band.top, band.height);
        context.fillStyle = palette.trough;
        context.fillRect(0, top, width, height);
      }
      if (!fetched) continue;
      const [counter, events] = [fetched.counters.get(band.id), fetched.events.get(band.id)];
      if (counter) paintCounter(context, scene, fetched, band, counter, this.scales);
      else if (events) paintEvents(context, scene, fetched, band, events);
      else if (this.picture) at += this.picture.paint(context, scene, at) - 1;
    }
  }
}

function paintBoundaries(
  context: CanvasRenderingContext2D,
  { boundariesNs, window, x, height, layout, palette }: Scene,
): void {
  context.fillStyle = palette.text;
  context.globalAlpha = 0.4;
  for (const times of boundariesNs) {
    const last = times.length - 1;
    if ((x(times[last]) - x(times[0])) / last < NARROWEST_RULED_ITERATION) continue;
    for (let i = firstAtLeast(times, window.startNs); times[i] <= window.endNs; i++) {
      context.fillRect(Math.round(x(times[i])) - 0.5, 0, 1, Math.min(height, layout.height));
    }
  }
  context.globalAlpha = 1;
}
