import { Fragment, type ReactNode, useMemo } from 'react';
import { CATEGORIES, CATEGORY_LABELS, categoryLabels } from '../../model/category';
import { counted, formatShare } from '../../model/quantities';
import { hasRole } from '../../model/system';
import { NONE } from '../../model/trace';
import { shownText, useLens } from '../state/lens';
import { nameWords, trackOfName } from '../state/lookups';
import { useScope } from '../state/scope';
import { perTrace, setView, useApp, useTrace, useView } from '../state/store';
import { useAnalysis } from '../state/useAnalysis';
import { useColourBy, useNameColour } from '../theme/colourBy';
import { categoryColour, ruleColour, usePalette } from '../theme/colours';
import { useOverlays } from './overlays';
import { workingLanes } from './sides';

const MOST_NAMES = 12;

const categoriesInUse = perTrace(({ names, trackOfName }) => {
  const used = new Set(names.flatMap(({ category }, name) => (trackOfName[name] === NONE ? [] : [category])));
  return CATEGORIES.filter((category) => used.has(category));
});

const SYSTEM_LABELS = { ...CATEGORY_LABELS, compute: 'Running', io: 'Disk', unknown: 'Unknown' };

/** The groups, and the names that the user gave a colour. */
function useColouredRules(): { rule: number; colour: string; label: string }[] {
  const [rules, naming] = [useLens('rules'), useLens('naming')];
  return useMemo(() => {
    const inUse = new Set(naming?.ruleOf);
    return (rules ?? []).flatMap(({ pattern }, rule) => {
      const colour = inUse.has(rule) && ruleColour(rules, rule);
      return colour ? { rule, colour, label: naming?.labels[rule] ?? pattern } : [];
    });
  }, [rules, naming]);
}

/** CPUs and threads show the same time from two sides, so there are no shares of it here: the System tab has them. */
function SystemLegend(): ReactNode {
  const { info } = useTrace();
  const palette = usePalette();
  const showsThreads = useColourBy() === 'name' && hasRole(info, 'occupant');
  return (
    <>
      {useColouredRules().map(({ rule, colour, label }) => (
        <li key={rule}>
          <i className="swatch" style={{ background: colour }} /> <span className="clip">{label}</span>
        </li>
      ))}
      {categoriesInUse(info).map((category) => (
        <li key={category}>
          <i className="swatch" style={{ background: categoryColour(palette, category) }} /> {SYSTEM_LABELS[category]}
        </li>
      ))}
      {showsThreads && <li className="muted">CPU lanes: by thread</li>}
    </>
  );
}

/** Their time goes to what is around them, which would mislead if nothing said so. */
function HiddenNames(): ReactNode {
  const naming = useLens('naming');
  const count = useMemo(() => naming?.shownAs.filter((name) => name === NONE).length ?? 0, [naming]);
  return count > 0 && <li className="muted">{counted(count, 'name')} hidden</li>;
}

/** A saved figure has no search bar to tell why most of it is dimmed. */
function Sought(): ReactNode {
  const [search, found] = [useView('search'), useLens('found')];
  return (
    found && (
      <li className="muted on-paper" hidden>
        Bright: matches of {search}
      </li>
    )
  );
}

export function Legend(): ReactNode {
  const { info } = useTrace();
  const showsOneTrack = trackOfName(info, useView('track')) !== undefined;
  const overlays = useOverlays();
  const Spans = hasRole(info, 'threadState') && !showsOneTrack ? SystemLegend : SharesLegend;
  return (
    <ul className="legend" aria-label="Legend">
      {overlays.map(({ level, legend }) => (
        <Fragment key={level}>{legend}</Fragment>
      ))}
      {Boolean(info.losses?.length) && (
        <li title="Strong where records were lost, and faint on the threads that they may have been of">
          <i className="swatch hatched" /> Lost
        </li>
      )}
      <HiddenNames />
      <Sought />
      {!overlays.some(({ hidesSpans }) => hidesSpans) && <Spans />}
      {info.timeAxis === 'logical' && <li className="muted">Logical time: order only, no real durations</li>}
      {overlays.map(({ level, lastLegend }) => (
        <Fragment key={level}>{lastLegend}</Fragment>
      ))}
    </ul>
  );
}

/** The colours, each with its share of the scope. A name can be clicked to bring it out. */
function SharesLegend(): ReactNode {
  const { info } = useTrace();
  const [palette, colourBy, nameColour, scope] = [usePalette(), useColourBy(), useNameColour(), useScope()];
  const highlight = useView('highlight');
  const track = trackOfName(info, useView('track'));
  const isDrawn = useApp((state) => state.isDrawn);
  const spes = useView('spes');
  const lanes = scope.lanes ?? workingLanes(info, spes);
  const { value, pending } = useAnalysis('shares', isDrawn ? { scope: { ...scope, lanes }, track } : undefined);
  const totalNs = value?.categoryNs.reduce((a, b) => a + b) ?? 0;
  const coloured = useColouredRules().map((own) => ({ ...own, ns: value?.ruleNs?.[own.rule] ?? [] }));
  const plainNs = value?.categoryNs.map((ns, i) => coloured.reduce((left, own) => left - (own.ns[i] ?? 0), ns)) ?? [];
  const entry = (colour: string, label: string, ns: number) => (
    <>
      <i className="swatch" style={{ background: colour }} />
      <span className="clip">{label}</span>{' '}
      {info.timeAxis === 'real' && <span className="muted">{formatShare(ns / totalNs)}</span>}
    </>
  );
  return (
    <>
      {pending && <li hidden aria-busy />}
      {colourBy === 'category' &&
        coloured.map(
          ({ rule, colour, label, ns }) =>
            ns.length > 0 && (
              <li key={rule}>
                {entry(
                  colour,
                  label,
                  ns.reduce((a, b) => a + b),
                )}
              </li>
            ),
        )}
      {colourBy === 'category'
        ? CATEGORIES.map(
            (category, i) =>
              plainNs[i] > 1e-9 * totalNs && (
                <li key={category}>{entry(palette.categories[i], categoryLabels(info)[category], plainNs[i])}</li>
              ),
          )
        : value?.topNames.slice(0, MOST_NAMES).map(({ name, ns }) => {
            const words = nameWords(info, name);
            const isBright = words.join() === highlight.join();
            return (
              <li key={name}>
                <button
                  type="button"
                  title={shownText(info, name)}
                  aria-pressed={isBright}
                  onClick={() => setView({ highlight: isBright ? [] : words })}
                >
                  {entry(nameColour(name), shownText(info, name).replace(/^-?\d+$/, 'Value $&'), ns)}
                </button>
              </li>
            );
          })}
    </>
  );
}
