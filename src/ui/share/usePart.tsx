import { type ReactNode, useState } from 'react';
import { Select } from '../controls/Select';
import { useApp, useTrace } from '../state/store';
import { type Part, partsOf } from './parts';

/** The chosen part, and the control that chooses it. Without `first`, the one that suits a link best. */
export function usePart(first?: Part['value']): [Part, ReactNode] {
  const { info } = useTrace();
  const [structure, view] = [useApp((state) => state.structure.value), useApp((state) => state.view)];
  const [chosen, choose] = useState(first);
  const parts = partsOf(info, structure, view);
  const part = parts.find(({ value }) => value === chosen) ?? parts[0];
  return [
    part,
    parts.length > 1 && <Select label="Part" value={part.value} options={parts} onChange={(value) => choose(value)} />,
  ];
}
