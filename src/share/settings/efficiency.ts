import { type Codec, type Codecs, flag, laneKeys, oneOf, readNumber, text } from '../codecs';

type Values = { low: number; high: number };

export interface EfficiencySettings {
  /** Whether the timeline colours compute bursts; by default, while their tab is open. */
  bursts?: boolean;
  /** `duration`, `IPC`, or a counter's name. */
  burstMeasure: string;
  burstWeight: 'time' | 'count';
  /** The values that the histogram and the colours span; by default nearly all. */
  burstZoom?: Values;
  /** The values that are lit and, if there are any, on which lanes. */
  burstBrush?: Values;
  burstLanes: string[];
}

export const EFFICIENCY_DEFAULTS: EfficiencySettings = {
  burstMeasure: 'duration',
  burstWeight: 'time',
  burstLanes: [],
};

const values: Codec<Values> = {
  write: ({ low, high }) => [String(low), String(high)],
  read(words) {
    const [low, high] = [readNumber(words[0]), readNumber(words[1])];
    if (high < low) throw new Error('a range ends before it starts');
    return { low, high };
  },
};

export const EFFICIENCY_CODECS: Codecs<EfficiencySettings> = {
  bursts: flag,
  burstMeasure: text,
  burstWeight: oneOf(['time', 'count']),
  burstZoom: values,
  burstBrush: values,
  burstLanes: laneKeys,
};
