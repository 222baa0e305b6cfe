import { useMemo } from 'react';
import type { TrafficRequest } from '../../../engine/api';
import { useScope } from '../../state/scope';
import { useView } from '../../state/store';

/** The traffic that the view has chosen. The Communication and Placement tabs both ask for it. */
export function useTrafficRequest(): TrafficRequest {
  const scope = useScope();
  const kinds = useView('kinds');
  const communicator = useView('communicator');
  const algorithms = useView('algorithms');
  return useMemo(() => ({ scope, kinds, communicator, algorithms }), [scope, kinds, communicator, algorithms]);
}
