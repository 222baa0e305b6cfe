import type { OpenTrace, Structure } from '../../engine/api';
import { inOrder, wholeOf } from '../panels/findings/findingOrder';
import { describeTrace } from '../shell/describeTrace';
import { titleOfTrace } from '../state/lookups';
import { type Answer, currentView, engine, useApp } from '../state/store';
import { detectionScope } from '../state/structure';
import { findingsAsMarkdown } from './markdown';

function settledStructure(): Promise<Answer<Structure>> {
  return new Promise((resolve) => {
    const look = () => {
      const { structure } = useApp.getState();
      if (structure.pending) return;
      stop();
      resolve(structure);
    };
    const stop = useApp.subscribe(look);
    look();
  });
}

/** The findings that the page lists, or is about to. */
export async function findingsFile({ handle, info }: OpenTrace): Promise<Blob> {
  const { value: structure, error } = await settledStructure();
  if (!structure) throw new Error(error);
  const view = currentView();
  const findings = inOrder(await engine.analyse(handle, 'findings', { scope: detectionScope(info, view), structure }));
  const whole = wholeOf(info, view.detectIn);
  return new Blob([findingsAsMarkdown({ title: titleOfTrace(info), facts: describeTrace(info), whole, findings })]);
}
