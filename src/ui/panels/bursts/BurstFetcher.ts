import type { BurstBrush, BurstMeasure, OpenTrace } from '../../../engine/api';
import { engine } from '../../state/store';
import { bandsOf } from '../../timeline/layout';
import type { Scene } from '../../timeline/scene';
import { type FetchedBursts, showsLane } from './BurstPicture';

export interface BurstAnswer {
  fetched?: FetchedBursts;
  error?: string;
}

/** Follows the cells that the timeline has fetched with the same cells of bursts, one question at a time. */
export class BurstFetcher {
  private fetched?: FetchedBursts;
  private question?: AbortController;
  private hasFailed = false;

  constructor(
    private readonly trace: OpenTrace,
    private readonly measure: BurstMeasure,
    private readonly brush: BurstBrush | undefined,
    private readonly onAnswer: (answer: BurstAnswer) => void,
  ) {}

  stop(): void {
    this.question?.abort();
    this.question = undefined;
  }

  follow(scene: Scene): void {
    if (this.question || this.hasFailed || !scene.fetched || this.covers(scene)) return;
    const { level, firstCell, cellCount } = scene.fetched;
    const range = { level, firstCell, cellCount };
    const bands = bandsOf(scene, scene.height / 3).filter(showsLane);
    const { measure, brush } = this;
    this.question = new AbortController();
    const { signal } = this.question;
    const answer = (given: BurstAnswer) => {
      if (signal.aborted) return;
      this.question = undefined;
      this.fetched = given.fetched;
      this.hasFailed = !given.fetched;
      this.onAnswer(given);
    };
    const request = { ...range, strips: bands.map(({ lanes }) => lanes), measure, brush };
    engine.analyse(this.trace.handle, 'burstCells', request, signal).then(
      (cells) => {
        const strips = new Map(bands.map(({ id }, strip) => [id, strip]));
        const stripOfLane = new Map(bands.flatMap(({ lanes }, strip) => lanes.map((lane) => [lane, strip] as const)));
        answer({ fetched: { ...range, ...cells, strips, stripOfLane, hasBrush: brush !== undefined } });
      },
      (error: Error) => answer({ error: error.message }),
    );
  }

  private covers({ fetched: spans, bands }: Scene): boolean {
    const own = this.fetched;
    if (!own || own.level !== spans?.level || own.firstCell !== spans.firstCell) return false;
    return own.cellCount === spans.cellCount && bands.every((band) => !showsLane(band) || own.strips.has(band.id));
  }
}
