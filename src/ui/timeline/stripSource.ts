/** Asks for an overlay's cells of a little more than the screen shows, and again only when the view leaves what it has. */
import { levelFor } from '../../engine/api';
import { ignoreFailure } from '../state/store';
import { type Band, bandsOf } from './layout';
import type { Scene } from './scene';

export interface StripRequest {
  startNs: number;
  cellNs: number;
  cells: number;
  /** The lanes of each. */
  strips: number[][];
}

export interface Strips extends StripRequest {
  /** By band id, and by lane. */
  stripOfBand: Map<string, number>;
  stripOfLane: Map<number, number>;
}

/** Of the window's width, on each side. */
const SPARE_TIME = 0.25;

export const showsLanes = ({ row }: Band): boolean => row.kind === 'lane' && !row.showsEvents;

const cellNsOf = ({ window, width }: Scene): number =>
  2 ** levelFor((window.endNs - window.startNs) / width, window.endNs);

export class StripSource<Answer> {
  private had?: Strips;
  private isAsking = false;

  constructor(
    private readonly analyse: (request: StripRequest) => Promise<Answer>,
    /** It must bring about another frame, which asks again if the view has moved on meanwhile. */
    private readonly onAnswer: (answer: Strips & Answer) => void,
    /** Otherwise the request has no strips. */
    private readonly isByLane = true,
  ) {}

  follow(scene: Scene): void {
    if (this.isAsking || this.covers(scene)) return;
    this.isAsking = true;
    this.ask(scene).then((answer) => {
      this.isAsking = false;
      this.had = answer;
      this.onAnswer(answer);
    }, ignoreFailure);
  }

  private covers(scene: Scene): boolean {
    const { had } = this;
    const { window, bands } = scene;
    if (had?.cellNs !== cellNsOf(scene)) return false;
    if (window.startNs < had.startNs || window.endNs > had.startNs + had.cells * had.cellNs) return false;
    return !this.isByLane || bands.every((band) => !showsLanes(band) || had.stripOfBand.has(band.id));
  }

  private async ask(scene: Scene): Promise<Strips & Answer> {
    const { window } = scene;
    const cellNs = cellNsOf(scene);
    const spareNs = SPARE_TIME * (window.endNs - window.startNs);
    const startNs = Math.floor(Math.max(0, window.startNs - spareNs) / cellNs) * cellNs;
    const cells = Math.ceil((window.endNs + spareNs - startNs) / cellNs);
    const bands = this.isByLane ? bandsOf(scene, scene.height / 3).filter(showsLanes) : [];
    const strips = bands.map(({ lanes }) => lanes);
    const request = { startNs, cellNs, cells, strips };
    return {
      ...request,
      ...(await this.analyse(request)),
      stripOfBand: new Map(bands.map(({ id }, strip) => [id, strip])),
      stripOfLane: new Map(strips.flatMap((lanes, strip) => lanes.map((lane) => [lane, strip]))),
    };
  }
}
