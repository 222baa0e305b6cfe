import type { ReactNode } from 'react';
import { CATEGORIES, CATEGORY_LABELS } from '../../model/category';
import { formatShare } from '../../model/quantities';
import { nameWords, trackOfName } from '../state/lookups';
import { useScope } from '../state/scope';
import { setView, useApp, useTrace, useView } from '../state/store';
import { useAnalysis } from '../state/useAnalysis';
import { useColourBy, useNameColour } from '../theme/colourBy';
import { usePalette } from '../theme/colours';

const MOST_NAMES = 12;

/** The colours, each with its share of the scope. A name can be clicked to bring it out. */
export function Legend(): ReactNode {
  const { info } = useTrace();
  const [palette, colourBy, nameColour, scope] = [usePalette(), useColourBy(), useNameColour(), useScope()];
  const highlight = useView('highlight');
  const track = trackOfName(info, useView('track'));
  const isDrawn = useApp((state) => state.isDrawn);
  const { value, pending } = useAnalysis('shares', isDrawn ? { scope, track } : undefined);
  const totalNs = value?.categoryNs.reduce((a, b) => a + b) ?? 0;
  const entry = (colour: string, label: string, ns: number) => (
    <>
      <i className="swatch" style={{ background: colour }} />
      <span className="clip">{label}</span> <span className="muted">{formatShare(ns / totalNs)}</span>
    </>
  );
  return (
    <ul className="legend" aria-label="Legend" aria-busy={pending}>
      {colourBy === 'category'
        ? CATEGORIES.map(
            (category, i) =>
              value &&
              value.categoryNs[i] > 0 && (
                <li key={category}>{entry(palette.categories[i], CATEGORY_LABELS[category], value.categoryNs[i])}</li>
              ),
          )
        : value?.topNames.slice(0, MOST_NAMES).map(({ name, ns }) => {
            const words = nameWords(info, name);
            const isBright = words.join() === highlight.join();
            return (
              <li key={name}>
                <button
                  type="button"
                  title={info.names[name].text}
                  aria-pressed={isBright}
                  onClick={() => setView({ highlight: isBright ? [] : words })}
                >
                  {entry(nameColour(name), info.names[name].text.replace(/^-?\d+$/, 'Value $&'), ns)}
                </button>
              </li>
            );
          })}
    </ul>
  );
}
