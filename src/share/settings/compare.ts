import { type Part, readPart, SCALING_KINDS, type ScalingKind, writePart } from '../../model/part';
import { type Codec, type Codecs, count, oneOf, readText, text, texts } from '../codecs';

export const COMPARE_VIEWS = ['changes', 'timelines', 'profile', 'flame', 'matrix', 'scaling'] as const;

export interface CompareSettings {
  /** The runs A and B, by their paths. By default the first, and the open or else the second one. */
  before?: string;
  after?: string;
  /** By default their main loops. */
  beforePart?: Part;
  afterPart?: Part;
  /** By default the scaling if the runs differ in ranks, and else the changes. */
  compare?: (typeof COMPARE_VIEWS)[number];
  /** The first iteration of the aligned timelines, and how many they show. */
  compareFrom?: number;
  compareCount: number;
  compareTraffic: 'bytes' | 'messages';
  /** The flame graph's track, and the path of the node that fills its width. */
  compareTrack?: string;
  comparePath: string[];
  /** By default it is guessed. */
  scaling?: ScalingKind;
}

export const COMPARE_DEFAULTS: CompareSettings = { compareCount: 2, compareTraffic: 'bytes', comparePath: [] };

const part: Codec<Part> = { write: (value) => [writePart(value)], read: ([word]) => readPart(readText(word)) };

export const COMPARE_CODECS: Codecs<CompareSettings> = {
  before: text,
  after: text,
  beforePart: part,
  afterPart: part,
  compare: oneOf(COMPARE_VIEWS),
  compareFrom: count,
  compareCount: count,
  compareTraffic: oneOf(['bytes', 'messages']),
  compareTrack: text,
  comparePath: texts,
  scaling: oneOf(SCALING_KINDS),
};
