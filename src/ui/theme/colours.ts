/** The colours of all canvases and charts. They mean the same everywhere. */
import { hcl, interpolateRgbBasis, interpolateViridis, rgb } from 'd3';
import type { TraceInfo } from '../../engine/api';
import { CATEGORIES, type Category } from '../../model/category';
import type { NameRule } from '../../model/naming';
import type { TrackRole } from '../../model/trace';
import { lensOf } from '../state/lens';
import { perTrace, useApp } from '../state/store';

/** Neighbours in hue differ in lightness too, so the common ones stay apart under any colour blindness. */
const CATEGORY_COLOURS: Record<Category, [light: string, dark: string]> = {
  compute: ['#7faceb', '#5a8fd8'],
  system: ['#2f5fb3', '#a9c8f5'],
  p2p: ['#f6c14a', '#f0c050'],
  wait: ['#e6663d', '#e2633a'],
  lock: ['#a3248f', '#cf5fc4'],
  collective: ['#8446b8', '#7d3fb3'],
  io: ['#14997a', '#2bbd98'],
  dma: ['#7fdde0', '#8be2e4'],
  overhead: ['#7b8494', '#8d96a6'],
  interrupt: ['#ee8fc3', '#ee8fc3'],
  runnable: ['#9dbb1f', '#c3d660'],
  blocked: ['#efdfd0', '#3f3029'],
  idle: ['#e4e7ed', '#2a303c'],
  unknown: ['#c8c3d6', '#575270'],
};

export interface Palette {
  /** By place in `CATEGORIES`. */
  categories: string[];
  surface: string;
  /** Behind a lane that has nothing to show. */
  trough: string;
  text: string;
  muted: string;
  rule: string;
  accent: string;
  accentSoft: string;
  warning: string;
  /** From low to high, for maps of a magnitude. */
  ramp(fraction: number): string;
  /** The same behind text. */
  tint(fraction: number): string;
}

const palettes = new Map<string, Palette>();

/** Page colours come from the style sheet, so that canvases match the page. */
export function paletteOf(theme: 'light' | 'dark'): Palette {
  const known = palettes.get(theme);
  if (known) return known;
  const style = getComputedStyle(document.documentElement);
  const token = (name: string) => style.getPropertyValue(`--${name}`).trim();
  const isDark = theme === 'dark';
  const palette: Palette = {
    categories: CATEGORIES.map((category) => CATEGORY_COLOURS[category][isDark ? 1 : 0]),
    surface: token('surface'),
    trough: token('trough'),
    text: token('text'),
    muted: token('muted'),
    rule: token('rule'),
    accent: token('accent'),
    accentSoft: token('accent-soft'),
    warning: token('warning'),
    ramp: interpolateViridis,
    tint: interpolateRgbBasis(
      isDark ? ['#161c28', '#1f3a5f', '#6b4a2a', '#9c3d1c'] : ['#f3f7fd', '#dfeafb', '#fbdca0', '#f29a6b'],
    ),
  };
  palettes.set(theme, palette);
  return palette;
}

export const usePalette = (): Palette => paletteOf(useApp(({ theme }) => theme));

export const categoryColour = (palette: Palette, category: Category): string =>
  palette.categories[CATEGORIES.indexOf(category)];

export const FONT = '"Inter Variable", system-ui, sans-serif';

const COOL = [
  '#7faceb',
  '#3fae8c',
  '#2f62b8',
  '#a5d77a',
  '#62c9dd',
  '#4a7f45',
  '#b9c8f7',
  '#1d7f8f',
  '#9bdcc3',
  '#5b93a8',
];
const WARM = [
  '#f6c14a',
  '#8446b8',
  '#e0562f',
  '#ee8fc3',
  '#a8602a',
  '#c9a0ef',
  '#b82355',
  '#f59a55',
  '#7d6a58',
  '#e6dc8a',
];

/** Threads on a CPU need only differ from their neighbours, and from the pink of interrupts. */
const THREADS = [
  '#4c8be0',
  '#f0a830',
  '#2aa583',
  '#8f5fc7',
  '#d9603b',
  '#5cc6dc',
  '#a3c24a',
  '#b07c4f',
  '#2f5a9e',
  '#e3cf62',
  '#4a7f45',
  '#b7a4ee',
  '#b03a5b',
];
const PARTIAL = '#a29cb5';

/** These say what a system's lane is in, which matters more than which call or interrupt it is. */
const PLAIN_ROLES: (TrackRole | undefined)[] = ['threadState', 'syscall', 'softIrq', 'hardIrq', 'request'];

/** By name; `undefined` for those that keep their category's colour. The program's own code is cool, the rest warm. */
const nameColours = perTrace(({ names, tracks, trackOfName }): (string | undefined)[] => {
  const taken = { cool: 0, warm: 0, both: 0, threads: 0 };
  const cache = new Map<string, string>();
  return names.map(({ category, partial, lane }, name) => {
    if (category === 'idle' || PLAIN_ROLES.includes(tracks[trackOfName[name]]?.role)) return undefined;
    if (partial) return PARTIAL;
    if (lane !== undefined) return THREADS[taken.threads++ % THREADS.length];
    const family = category === 'unknown' ? 'both' : category === 'compute' ? 'cool' : 'warm';
    const turn = taken[family]++;
    const base =
      family === 'both' ? [COOL, WARM][turn % 2][(turn >> 1) % 10] : (family === 'cool' ? COOL : WARM)[turn % 10];
    const round = Math.floor(turn / (family === 'both' ? 20 : 10)) % 3;
    if (round === 0) return base;
    if (!cache.has(base + round)) {
      const { h, c, l } = hcl(base);
      cache.set(base + round, hcl(h + (round === 1 ? 16 : -16), c, l + (l > 60 ? -11 : 11)).formatHex());
    }
    return cache.get(base + round);
  });
});

export type ColourBy = 'category' | 'name';

/** For the user's groups. They stand apart from the categories' colours, among which they are shown. */
const SPARE = ['#2aa583', '#d6336c', '#a3c24a', '#b07c4f', '#1d7f8f', '#b7a4ee', '#4a7f45', '#5cc6dc'];

export const spareColour = (rules: NameRule[]): string =>
  SPARE.find((colour) => !rules.some((rule) => rule.colour === colour)) ?? SPARE[rules.length % SPARE.length];

export function ruleColour(rules: NameRule[] | undefined, rule: number): string | undefined {
  const { action, colour } = rules?.[rule] ?? {};
  return action === 'group' || action === 'colour' ? (colour ?? SPARE[rule % SPARE.length]) : undefined;
}

function chosenColour(info: TraceInfo, name: number): string | undefined {
  const { naming, rules } = lensOf(info);
  return naming && ruleColour(rules, naming.ruleOf[name]);
}

/** The context on an SPE has a colour of its own in any case, since all are of one category. */
export const hasOwnColour = (info: TraceInfo, by: ColourBy, name: number): boolean =>
  by === 'name' || (info.cell !== undefined && info.names[name].lane !== undefined) || !!chosenColour(info, name);

export function colourOfName(info: TraceInfo, palette: Palette, by: ColourBy, name: number): string {
  return (
    chosenColour(info, name) ??
    (hasOwnColour(info, by, name) ? nameColours(info)[name] : undefined) ??
    categoryColour(palette, info.names[name].category)
  );
}

const inks = new Map<string, string>();

/** Text that reads on `colour`. */
export function inkOn(colour: string): string {
  if (!inks.has(colour)) inks.set(colour, hcl(colour).l < 53 ? '#ffffff' : '#0d1422');
  return inks.get(colour) as string;
}

/** As one word of an `ImageData`, on the little-endian machines that browsers run on. */
export function pixelOf(colour: string): number {
  const { r, g, b } = rgb(colour).clamp();
  return ((255 << 24) | (b << 16) | (g << 8) | r) >>> 0;
}
