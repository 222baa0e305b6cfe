import { useVirtualizer } from '@tanstack/react-virtual';
import { range } from 'd3';
import { type CSSProperties, type KeyboardEvent, type ReactNode, useMemo, useRef, useState } from 'react';
import { currentLabel, nodesOfCores, type Placement, pathTo, ranksOfCores, type Topology } from '../../../engine/api';
import { formatCount } from '../../../model/quantities';
import { firstAtLeast } from '../../../model/search';
import { Figure } from '../../charts/Figure';
import { useSize } from '../../charts/useSize';
import { hideTip, showTip, TipText } from '../../controls/Tooltip';
import { usePaper } from '../../figures/paper';
import { useTrace } from '../../state/store';
import { partNames, revealRank } from './parts';

const LINE_HEIGHT = 22;
const LABEL_WIDTH = 104;
const SCROLLBAR_WIDTH = 18;
const MOST_LINES_ON_PAPER = 64;
const STATES = { moved: 'Changes node', kept: 'Keeps its node', spare: 'Spare' };

/** The first core of each line, and then the end. The cores of one parent are dealt evenly over lines of their own. */
function lineStarts({ parent, leaves }: Topology, perLine: number): Int32Array {
  const starts: number[] = [];
  for (let first = 0, end = 1; first < leaves.length; first = end++) {
    while (end < leaves.length && parent[leaves[end]] === parent[leaves[first]]) end++;
    const step = Math.ceil((end - first) / Math.ceil((end - first) / perLine));
    for (let core = first; core < end; core += step) starts.push(core);
  }
  return Int32Array.from([...starts, leaves.length]);
}

/** The tree on its side, with each core's rank as a leaf. Only the lines in sight exist. */
export function MachineTree({ placed }: { placed: Placement }): ReactNode {
  const { info } = useTrace();
  const { seating, before, after, levels } = placed;
  const { topology } = seating;
  const [measure, { width }] = useSize();
  const box = useRef<HTMLDivElement>(null);
  const [cursor, setCursor] = useState<number>();
  const { names, rankOf, nodeOf } = useMemo(
    () => ({
      names: partNames(placed),
      rankOf: ranksOfCores(placed.seating.topology, placed.after.coreOfRank),
      nodeOf: nodesOfCores(placed.seating.topology),
    }),
    [placed],
  );
  const depth = Math.max(pathTo(topology, 0).length, levels.at(-1)?.depth ?? 0);
  const labelWidth = Math.min(LABEL_WIDTH, (0.55 * width) / depth);
  const cellWidth = 12 + 7 * Math.max(2, String(after.coreOfRank.length - 1).length);
  const perLine = Math.max(1, Math.floor((width - depth * labelWidth - SCROLLBAR_WIDTH) / cellWidth));
  const starts = useMemo(() => lineStarts(topology, perLine), [topology, perLine]);
  const lines = useVirtualizer({
    count: starts.length - 1,
    getScrollElement: () => box.current,
    estimateSize: () => LINE_HEIGHT,
    overscan: 4,
  });
  const isOnPaper = usePaper();
  const scrolledLines = Math.round((lines.scrollOffset ?? 0) / LINE_HEIGHT);
  const topLine = isOnPaper
    ? Math.max(0, Math.min(scrolledLines, starts.length - 1 - MOST_LINES_ON_PAPER))
    : scrolledLines;
  const shown = isOnPaper
    ? range(topLine, Math.min(starts.length - 1, topLine + MOST_LINES_ON_PAPER)).map((index, i) => ({
        index,
        start: i * LINE_HEIGHT,
      }))
    : lines.getVirtualItems();

  const stateOf = (core: number): keyof typeof STATES =>
    rankOf[core] < 0 ? 'spare' : nodeOf[before.coreOfRank[rankOf[core]]] === nodeOf[core] ? 'kept' : 'moved';
  const about = (core: number) => ({
    title: rankOf[core] < 0 ? 'Spare core' : `Rank ${rankOf[core]}`,
    lines: [
      `On ${names.ofCore(core)}`,
      ...(rankOf[core] < 0 ? [] : [`${currentLabel(placed)}: ${names.ofCore(before.coreOfRank[rankOf[core]])}`]),
    ],
  });
  const lineOf = (core: number) => firstAtLeast(starts, core + 1) - 1;
  const moveTo = (core: number | undefined) => {
    setCursor(core);
    if (core !== undefined) lines.scrollToIndex(lineOf(core));
  };
  const pick = (core: number) => {
    setCursor(core);
    revealRank(info, rankOf[core]);
  };
  const at = cursor !== undefined && cursor < rankOf.length ? cursor : undefined;
  const onKeyDown = (event: KeyboardEvent) => {
    const from = at ?? starts[topLine];
    const line = lineOf(from);
    const down = (count: number) => {
      const to = Math.max(0, Math.min(starts.length - 2, line + count));
      return Math.min(starts[to] + from - starts[line], starts[to + 1] - 1);
    };
    const page = Math.floor(event.currentTarget.clientHeight / LINE_HEIGHT);
    const targets = new Map([
      ['ArrowLeft', Math.max(0, from - 1)],
      ['ArrowRight', Math.min(rankOf.length - 1, from + 1)],
      ['ArrowUp', down(-1)],
      ['ArrowDown', down(1)],
      ['PageUp', down(-page)],
      ['PageDown', down(page)],
      ['Home', 0],
      ['End', rankOf.length - 1],
    ]);
    if (event.key === 'Enter') pick(from);
    else if (targets.has(event.key)) moveTo(targets.get(event.key));
    else return;
    event.preventDefault();
  };
  const moved = useMemo(
    () => after.coreOfRank.filter((core, rank) => nodeOf[core] !== nodeOf[before.coreOfRank[rank]]).length,
    [before, after, nodeOf],
  );
  const counts = { moved, kept: after.coreOfRank.length - moved, spare: rankOf.length - after.coreOfRank.length };

  return (
    <Figure label="Ranks by core" className="machine-tree">
      <figcaption ref={measure}>
        <h3>Ranks by core</h3>
        <span className="plot-note">
          {(['moved', 'kept', 'spare'] as const).map((state) => (
            <span key={state} className="plot-key">
              <b className={`swatch ${state}`} /> {STATES[state]} ({formatCount(counts[state])})
            </span>
          ))}
        </span>
        <span className="placement-field on-screen">
          <input
            aria-label="Find a rank"
            placeholder="Find a rank"
            inputMode="numeric"
            onChange={({ target }) => moveTo(target.value.trim() ? after.coreOfRank[Number(target.value)] : undefined)}
          />
        </span>
      </figcaption>
      <div
        ref={box}
        className="machine-lines"
        role="application"
        aria-label="The machine with its ranks. Arrows move, and Enter shows a rank on the timeline."
        // biome-ignore lint/a11y/noNoninteractiveTabindex: an application takes the keys itself
        tabIndex={0}
        onKeyDown={onKeyDown}
      >
        <div
          style={{ height: lines.getTotalSize(), '--drawn-height': `${shown.length * LINE_HEIGHT}px` } as CSSProperties}
        >
          {shown.map(({ index, start }) => (
            <div key={index} className="machine-line" style={{ top: start, height: LINE_HEIGHT }}>
              {pathTo(topology, starts[index]).map((vertex) => {
                const begins = topology.firstCore[vertex] === starts[index];
                return (
                  <span key={vertex} className={begins ? 'part begins' : 'part'} style={{ width: labelWidth }}>
                    <span className="clip" title={names.ofVertex(vertex)}>
                      {(begins || index === topLine) && names.ofVertex(vertex)}
                    </span>
                  </span>
                );
              })}
              {range(starts[index], starts[index + 1]).map((core) => (
                <button
                  key={core}
                  type="button"
                  tabIndex={-1}
                  className={`core ${stateOf(core)}`}
                  style={{ width: cellWidth - 2 }}
                  aria-label={about(core).title}
                  aria-current={core === at}
                  onPointerMove={(event) => showTip(event, <TipText {...about(core)} />)}
                  onPointerLeave={hideTip}
                  onClick={() => {
                    box.current?.focus({ preventScroll: true });
                    pick(core);
                  }}
                >
                  {rankOf[core] >= 0 && rankOf[core]}
                </button>
              ))}
            </div>
          ))}
        </div>
      </div>
      <output className="muted clip">{at !== undefined && [about(at).title, ...about(at).lines].join('. ')}</output>
    </Figure>
  );
}
