import type { ReactNode } from 'react';
import { shortNames } from '../../../engine/api';
import { type Part, readPart, writePart } from '../../../model/part';
import { formatDuration } from '../../../model/time';
import { type Option, Select } from '../../controls/Select';
import { PHASE_LABELS } from '../../state/scope';
import { rangeOfSelection } from '../../state/selection';
import { setView, useTrace, useView } from '../../state/store';
import { chosenLoop, describeLoop } from '../../state/structure';
import { type Chosen, usePaths } from './useComparison';

export const LETTERS = ['A', 'B'];

const option = (part: Part, label: string): Option<string> => ({ value: writePart(part), label });

/** A number from 1 in the box, and from 0 outside. */
export function NumberBox(props: {
  label: string;
  value: number;
  end: number;
  onChange(value: number): void;
}): ReactNode {
  const { label, value, end, onChange } = props;
  return (
    <input
      type="number"
      className="compare-number"
      aria-label={label}
      min={1}
      max={end}
      value={value + 1}
      onFocus={({ target }) => target.select()}
      onChange={({ target }) =>
        target.valueAsNumber >= 1 && onChange(Math.min(end, Math.floor(target.valueAsNumber)) - 1)
      }
    />
  );
}

function PartSelect({ side, run, part }: { side: number; run: Chosen; part: Part }): ReactNode {
  const [open, selection] = [useTrace(), useView('selection')];
  const choose = (chosen: Part) => setView({ [side === 0 ? 'beforePart' : 'afterPart']: chosen });
  const { loops, phases } = run.structure;
  const own = part.kind === 'iteration' ? { ...part, loop: part.loop ?? chosenLoop(run.structure, undefined) } : part;
  const iterationOf = (loop: number): Part =>
    own.kind === 'iteration' && own.loop === loop
      ? own
      : { kind: 'iteration', loop, iteration: loops[loop].representative.firstIteration };
  const selected = run.path === open.run && selection ? rangeOfSelection(selection) : undefined;
  const options = [
    option({ kind: 'trace' }, 'Whole run'),
    ...loops.map((found, loop) => option({ kind: 'loop', loop }, `Loop ${loop + 1}: ${describeLoop(found)}`)),
    ...loops.map((_, loop) =>
      option(iterationOf(loop), loops.length > 1 ? `In loop ${loop + 1}, iteration` : 'Iteration'),
    ),
    ...phases.map(({ kind, startNs, endNs }, phase) =>
      option({ kind: 'phase', phase }, `${PHASE_LABELS[kind]}: ${formatDuration(endNs - startNs)}`),
    ),
    ...(own.kind === 'range' ? [option(own, `${formatDuration(own.startNs)} to ${formatDuration(own.endNs)}`)] : []),
    ...(selected && selected.startNs < selected.endNs ? [option({ kind: 'range', ...selected }, 'The selection')] : []),
  ].filter(({ value }, i, all) => all.findIndex((other) => other.value === value) === i);
  return (
    <>
      <Select
        label={`Part of ${LETTERS[side]}`}
        value={writePart(own)}
        options={options}
        onChange={(text) => choose(readPart(text))}
      />
      {own.kind === 'iteration' && (
        <NumberBox
          label={`Iteration of ${LETTERS[side]}`}
          value={own.iteration}
          end={loops[own.loop]?.iterations ?? 1}
          onChange={(iteration) => choose({ ...own, iteration })}
        />
      )}
    </>
  );
}

/** Which run, and which part of it, is A or B. */
export function SideSelect({ side, run, part }: { side: number; run?: Chosen; part?: Part }): ReactNode {
  const [{ runs }, paths] = [useTrace(), usePaths()];
  const names = shortNames(runs);
  const choose = (path: string) => {
    const [before, after] = paths.with(side, path);
    setView({ before, after, beforePart: undefined, afterPart: undefined, compareFrom: undefined });
  };
  return (
    <span className="compare-side">
      {runs.length > 1 && (
        <Select
          label={`Run ${LETTERS[side]}`}
          value={paths[side]}
          options={runs.map((value, i) => ({ value, label: names[i] }))}
          onChange={choose}
        />
      )}
      {run && part && run.info.timeAxis !== 'none' && <PartSelect {...{ side, run, part }} />}
    </span>
  );
}
