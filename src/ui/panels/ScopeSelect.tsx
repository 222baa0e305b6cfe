import type { ReactNode } from 'react';
import { counted, formatCount } from '../../model/quantities';
import type { ScopeChoice } from '../../share/view';
import { Select } from '../controls/Select';
import { chooseScope } from '../state/scope';
import { useApp, useTrace, useView } from '../state/store';
import { stretchesOf } from '../timeline/StructureRow';

export function ScopeSelect(): ReactNode {
  const [scope, selection, marks] = [useView('scope'), useView('selection'), useView('marks')];
  const { excerpt } = useTrace().info;
  const structure = useApp((state) => state.structure.value);
  const lanes =
    selection?.kind === 'range' && selection.lanes.length > 0 ? `, ${counted(selection.lanes.length, 'lane')}` : '';
  const choices: [ScopeChoice, string | false][] = [
    [{ kind: 'trace' }, excerpt ? 'whole excerpt' : 'whole trace'],
    [{ kind: 'window' }, 'what is in view'],
    [{ kind: 'selection' }, selection !== undefined && `selection${lanes}`],
    [{ kind: 'marks' }, marks.length > 0 && counted(marks.length, 'marked range')],
    ...(structure ? stretchesOf(structure) : []).map(({ choice, label }): [ScopeChoice, string] => [
      choice,
      choice.kind === 'loop' ? `loop ${label}` : label.toLowerCase(),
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
