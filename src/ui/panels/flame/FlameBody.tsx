import { type ReactNode, useMemo } from 'react';
import { type CallTree, nodeOfPath, ROOT, widthsOf } from '../../../engine/api';
import { formatCount } from '../../../model/quantities';
import { FlameGraph } from '../../charts/FlameGraph';
import { Awaited, Placeholder } from '../../controls/Contained';
import { TipText } from '../../controls/Tooltip';
import { saveTable } from '../../figures/saving';
import { useScope } from '../../state/scope';
import { useTrace, useView } from '../../state/store';
import { useAnalysis } from '../../state/useAnalysis';
import { useNameColour } from '../../theme/colourBy';
import { CallTable } from './CallTable';
import { amountOf, factsOf, sheetOfTree, showLongest, textOf, zoomTo } from './nodes';
import './flame.css';

function Graph({ tree, focus }: { tree: CallTree; focus: number }): ReactNode {
  const [{ info }, nameColour] = [useTrace(), useNameColour()];
  const colourOf = (node: number) => nameColour(tree.nameOfText[tree.text[node]]);
  const tip = (node: number) => {
    let leaf = node;
    while (tree.bottomUp && tree.parent[leaf] > ROOT) leaf = tree.parent[leaf];
    const lines = [leaf !== node && `Of ${textOf(tree, leaf)}, when called this way:`, ...factsOf(info, tree, node)];
    return <TipText title={textOf(tree, node)} colour={node === ROOT ? undefined : colourOf(node)} lines={lines} />;
  };
  const link = (label: string, run: () => void) => (
    <button type="button" className="link" onClick={run}>
      {label}
    </button>
  );
  const note = (
    <>
      <span className="clip">
        {focus !== ROOT
          ? `${textOf(tree, focus)}: ${factsOf(info, tree, focus).join(' · ')}`
          : tree.bottomUp
            ? 'Self time by function, with its callers below'
            : 'Total time by function, with what it calls below'}
      </span>
      {focus === ROOT && <span className="clip on-screen">Click to zoom, double click for the timeline</span>}
      {focus !== ROOT && link('Show the longest', () => showLongest(info, tree, focus))}
      {focus !== ROOT && link('Zoom out', () => zoomTo(tree, ROOT))}
      {link('CSV', () => void saveTable('Call tree', () => sheetOfTree(info, tree)))}
    </>
  );
  return (
    <FlameGraph
      {...{ tree, focus, colourOf, tip, note }}
      label="Flame graph"
      title={info.tracks[tree.track].name}
      rootText={textOf(tree, ROOT)}
      widths={widthsOf(tree)}
      amountOf={(node) => amountOf(tree, node)}
      onFocus={(node) => zoomTo(tree, node)}
      onOpen={(node) => showLongest(info, tree, node)}
    />
  );
}

function Tree({ tree }: { tree: CallTree }): ReactNode {
  const [form, path] = [useView('flameAs'), useView('flamePath')];
  const focus = useMemo(() => nodeOfPath(tree, path), [tree, path]);
  if (tree.parent.length === 1) return <Placeholder>No call of this track is in the scope.</Placeholder>;
  return (
    <div className="panel-column">
      {form === 'graph' ? <Graph {...{ tree, focus }} /> : <CallTable {...{ tree, focus }} />}
      {tree.isPruned && (
        <p className="flame-pruned muted">
          The tree is cut to {formatCount(tree.parent.length)} nodes. The time of the rest counts in the totals above
          them; a narrower scope shows more.
        </p>
      )}
    </div>
  );
}

export default function FlameBody({ track }: { track: number }): ReactNode {
  const answer = useAnalysis('callTree', { scope: useScope(), track, bottomUp: useView('bottomUp') });
  return <Awaited answer={answer}>{(tree) => <Tree tree={tree} />}</Awaited>;
}
