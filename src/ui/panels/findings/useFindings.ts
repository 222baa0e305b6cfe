import type { Finding } from '../../../engine/api';
import { type Answer, useApp } from '../../state/store';
import { useDetectionScope } from '../../state/structure';
import { useAnalysis } from '../../state/useAnalysis';

/** Findings are about the run's loops, so they follow where loops are looked for and not the panels' scope. */
export function useFindings(): Answer<Finding[]> {
  const structure = useApp((state) => state.structure);
  const scope = useDetectionScope();
  const answer = useAnalysis(
    'findings',
    structure.value && !structure.pending ? { scope, structure: structure.value } : undefined,
  );
  return { ...answer, error: answer.error ?? structure.error, pending: answer.pending || structure.pending };
}
