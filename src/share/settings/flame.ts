import { type Codecs, flag, oneOf, text, texts } from '../codecs';

const FLAME_FORMS = ['graph', 'tree'] as const;

export interface FlameSettings {
  flameAs: (typeof FLAME_FORMS)[number];
  bottomUp: boolean;
  flameTrack?: string;
  /** The texts down to the node that is zoomed into. */
  flamePath: string[];
}

export const FLAME_DEFAULTS: FlameSettings = { flameAs: 'graph', bottomUp: false, flamePath: [] };

export const FLAME_CODECS: Codecs<FlameSettings> = {
  flameAs: oneOf(FLAME_FORMS),
  bottomUp: flag,
  flameTrack: text,
  flamePath: texts,
};
