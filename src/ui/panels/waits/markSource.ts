/** Asks for the marks of a little more than the screen shows, and again only when the view leaves what it has. */
import { levelFor, type OpenTrace, type WaitMarks } from '../../../engine/api';
import { engine, ignoreFailure } from '../../state/store';
import { type Band, bandsOf } from '../../timeline/layout';
import type { Scene } from '../../timeline/scene';

export interface Marks extends WaitMarks {
  /** By band id, and by lane. */
  stripOfBand: Map<string, number>;
  stripOfLane: Map<number, number>;
  strips: number[][];
}

/** Of the window's width, on each side. */
const SPARE_TIME = 0.25;

export const showsLanes = ({ row }: Band): boolean => row.kind === 'lane' && !row.showsEvents;

const cellNsOf = ({ window, width }: Scene): number =>
  2 ** levelFor((window.endNs - window.startNs) / width, window.endNs);

export class MarkSource {
  private marks?: Marks;
  private isAsking = false;

  constructor(
    private readonly trace: OpenTrace,
    private readonly wanted: { waits: boolean; path: boolean },
    /** It must bring about another frame, which asks again if the view has moved on meanwhile. */
    private readonly onMarks: (marks: Marks) => void,
  ) {}

  follow(scene: Scene): void {
    if (this.isAsking || this.covers(scene)) return;
    this.isAsking = true;
    this.ask(scene).then((marks) => {
      this.isAsking = false;
      this.marks = marks;
      this.onMarks(marks);
    }, ignoreFailure);
  }

  private covers(scene: Scene): boolean {
    const { marks } = this;
    const { window, bands } = scene;
    if (marks?.cellNs !== cellNsOf(scene)) return false;
    if (window.startNs < marks.startNs || window.endNs > marks.startNs + marks.cells * marks.cellNs) return false;
    return !this.wanted.waits || bands.every((band) => !showsLanes(band) || marks.stripOfBand.has(band.id));
  }

  private async ask(scene: Scene): Promise<Marks> {
    const { window } = scene;
    const cellNs = cellNsOf(scene);
    const spareNs = SPARE_TIME * (window.endNs - window.startNs);
    const startNs = Math.floor(Math.max(0, window.startNs - spareNs) / cellNs) * cellNs;
    const cells = Math.ceil((window.endNs + spareNs - startNs) / cellNs);
    const bands = this.wanted.waits ? bandsOf(scene, scene.height / 3).filter(showsLanes) : [];
    const strips = bands.map(({ lanes }) => lanes);
    const request = { startNs, cellNs, cells, strips, path: this.wanted.path };
    return {
      ...(await engine.analyse(this.trace.handle, 'waitMarks', request)),
      strips,
      stripOfBand: new Map(bands.map(({ id }, strip) => [id, strip])),
      stripOfLane: new Map(strips.flatMap((lanes, strip) => lanes.map((lane) => [lane, strip]))),
    };
  }
}
