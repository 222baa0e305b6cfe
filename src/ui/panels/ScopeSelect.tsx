import type { ReactNode } from 'react';
import { coverage } from '../../model/excerpt';
import { counted, formatCount } from '../../model/quantities';
import type { ScopeChoice } from '../../share/view';
import { Select } from '../controls/Select';
import { chooseScope } from '../state/scope';
import { useApp, useTrace, useView } from '../state/store';
import { stretchesOf } from '../timeline/StructureRow';

const COVERAGE_WORDS = { all: '', some: ' (in part)', none: ' (not in the excerpt)' };

export function ScopeSelect(): ReactNode {
  const [scope, selection, marks] = [useView('scope'), useView('selection'), useView('marks')];
  const { info } = useTrace();
  const structure = useApp((state) => state.structure.value);
  const lanes =
    selection?.kind === 'range' && selection.lanes.length > 0 ? `, ${counted(selection.lanes.length, 'lane')}` : '';
  const choices: [ScopeChoice, string | false][] = [
    [{ kind: 'trace' }, info.excerpt ? 'whole excerpt' : 'whole trace'],
    [{ kind: 'window' }, 'what is in view'],
    [{ kind: 'selection' }, selection !== undefined && `selection${lanes}`],
    [{ kind: 'marks' }, marks.length > 0 && counted(marks.length, 'marked range')],
    ...(structure ? stretchesOf(structure) : []).map(({ choice, label, ...range }): [ScopeChoice, string] => [
      choice,
      (choice.kind === 'loop' ? `loop ${label}` : label.toLowerCase()) + COVERAGE_WORDS[coverage(info, range)],
    ]),
    [scope, scope.kind === 'iteration' && `iteration ${formatCount(scope.iteration + 1)}`],
  ];
  const options = choices.flatMap(([choice, label]) => (label ? [{ value: JSON.stringify(choice), label }] : []));
  const value = options.find((option) => option.value === JSON.stringify(scope))?.value ?? options[0].value;
  return (
    <span className={value === options[0].value ? 'scope' : 'scope narrowed'}>
      <Select
        label="Scope"
        value={value}
        options={options}
        onChange={(json) => chooseScope(JSON.parse(json) as ScopeChoice)}
      />
    </span>
  );
}
