import { useEffect } from 'react';
import type { ResolvedRules } from '../../engine/api';
import type { NameRule } from '../../model/naming';
import { MOST_RULES } from '../../share/settings/filters';
import { setLens } from '../state/lens';
import { type Answer, currentView, setView, useTrace, useView } from '../state/store';
import { useAnalysis } from '../state/useAnalysis';

/** It goes first, so that no older rule takes its names. */
export function addRule(rule: NameRule): void {
  const others = currentView().nameRules.filter(({ pattern }) => pattern !== rule.pattern);
  if (others.length < MOST_RULES) setView({ nameRules: [rule, ...others] });
}

/** Colours are left out of the question, so that picking one asks nothing again. */
export function useResolvedRules(): Answer<ResolvedRules> {
  const rules = useView('nameRules').map(({ action, pattern, label }) => ({ action, pattern, label }));
  return useAnalysis('resolveRules', rules.length > 0 ? { rules } : undefined);
}

/** Keeps the lens in step with the view's rules. Returns whether it is behind them. */
export function useNaming(): boolean {
  const { info } = useTrace();
  const rules = useView('nameRules');
  const { value, pending } = useResolvedRules();
  useEffect(() => {
    if (!pending) setLens(info, { naming: value?.naming, rules: value && rules });
  }, [info, rules, value, pending]);
  return pending;
}
