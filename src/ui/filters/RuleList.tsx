import { ArrowUp, Plus, X } from 'lucide-react';
import { type ReactNode, useId, useState } from 'react';
import type { TraceInfo } from '../../engine/api';
import { NAME_ACTIONS, type NameAction, type NameRule, quoted } from '../../model/naming';
import { counted } from '../../model/quantities';
import { MOST_RULES } from '../../share/settings/filters';
import { Field } from '../controls/Field';
import { currentView, perTrace, setView, useTrace, useView } from '../state/store';
import { ruleColour, spareColour } from '../theme/colours';
import { useResolvedRules } from './rules';

const ACTION_LABELS: Record<NameAction, string> = { hide: 'Hide', group: 'Group', colour: 'Colour', keep: 'Keep' };
const MOST_SUGGESTED = 1000;

const suggestions = perTrace(({ names, trackOfName }: TraceInfo) => {
  const texts = new Set(names.flatMap(({ text }, name) => (trackOfName[name] < 0 ? [] : text)));
  return [...texts].slice(0, MOST_SUGGESTED).sort().map(quoted);
});

const editRules = (edit: (rules: NameRule[]) => NameRule[]): void =>
  setView({ nameRules: edit(currentView().nameRules) });

const withColour = (rule: NameRule, rules: NameRule[]): NameRule => ({
  ...rule,
  colour: rule.action === 'group' || rule.action === 'colour' ? (rule.colour ?? spareColour(rules)) : undefined,
});

interface RowProps {
  rule: NameRule;
  index: number;
  /** The rule whose colour it has. */
  leader: number;
  outcome?: number | string;
  list: string;
  isNew: boolean;
}

function RuleRow({ rule, index, leader, outcome, list, isNew }: RowProps): ReactNode {
  const change = (fields: Partial<NameRule>, at = index) =>
    editRules((rules) => rules.map((own, i) => (i === at ? withColour({ ...own, ...fields }, rules) : own)));
  const colour = ruleColour(useView('nameRules'), leader);
  return (
    <li aria-label={`Rule ${index + 1}`}>
      <select
        className="field"
        aria-label="Action"
        value={rule.action}
        onChange={({ target }) => change({ action: target.value as NameAction })}
      >
        {NAME_ACTIONS.map((action) => (
          <option key={action} value={action}>
            {ACTION_LABELS[action]}
          </option>
        ))}
      </select>
      <Field
        label="Names"
        placeholder="Name, MPI_* or /regex/"
        list={list}
        autoFocus={isNew}
        value={rule.pattern}
        onCommit={(pattern) => change({ pattern })}
      />
      {rule.action === 'group' && (
        <Field
          label="Name of the group"
          placeholder="as…"
          value={rule.label ?? ''}
          onCommit={(label) => change({ label: label || undefined })}
        />
      )}
      {colour && (
        <input
          type="color"
          aria-label="Colour"
          value={colour}
          onChange={({ target }) => change({ colour: target.value }, leader)}
        />
      )}
      <span className="rule-tail">
        <span className="rule-count muted">{typeof outcome === 'number' && counted(outcome, 'name')}</span>
        <button
          type="button"
          className="icon-button"
          aria-label="Move up"
          disabled={index === 0}
          onClick={() => editRules((rules) => rules.toSpliced(index - 1, 2, rules[index], rules[index - 1]))}
        >
          <ArrowUp size={14} />
        </button>
        <button
          type="button"
          className="icon-button"
          aria-label="Remove"
          onClick={() => editRules((rules) => rules.toSpliced(index, 1))}
        >
          <X size={14} />
        </button>
      </span>
      {typeof outcome === 'string' && <p className="filters-problem">{outcome}</p>}
    </li>
  );
}

export function RuleList(): ReactNode {
  const { info } = useTrace();
  const [rules, list] = [useView('nameRules'), useId()];
  const { value, pending } = useResolvedRules();
  const [added, setAdded] = useState<number>();
  const labels = pending ? [] : (value?.naming.labels ?? []);
  const add = (action: NameAction) => {
    setAdded(rules.length);
    editRules((own) => [...own, withColour({ action, pattern: '' }, own)]);
  };
  return (
    <section aria-label="Names" aria-busy={pending}>
      <h3>Names</h3>
      <p className="muted">A name follows the first rule that it fits. Findings are still of the whole trace.</p>
      <ol className="rules">
        {rules.map((rule, index) => (
          <RuleRow
            // biome-ignore lint/suspicious/noArrayIndexKey: rules can be alike, and change as they are typed
            key={index}
            {...{ rule, index, list }}
            leader={labels[index] === undefined ? index : labels.indexOf(labels[index])}
            outcome={value?.outcomes[index]}
            isNew={index === added}
          />
        ))}
      </ol>
      <datalist id={list}>
        {suggestions(info).map((text) => (
          <option key={text} value={text} />
        ))}
      </datalist>
      <div className="filters-row">
        {(['hide', 'group', 'colour'] as const).map((action) => (
          <button
            key={action}
            type="button"
            className="button"
            disabled={rules.length >= MOST_RULES}
            onClick={() => add(action)}
          >
            <Plus size={13} aria-hidden /> {ACTION_LABELS[action]}
          </button>
        ))}
        {rules.length > 1 && (
          <button type="button" className="link" onClick={() => setView({ nameRules: [] })}>
            Remove all
          </button>
        )}
      </div>
    </section>
  );
}
