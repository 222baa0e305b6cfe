/** The start page comes without the workspace and the workers. They are fetched at the first sign that a trace will come. */
import type { ComponentType } from 'react';
import { create } from 'zustand';
import { engine, useApp } from '../state/store';

/** Not React's `lazy`, which holds back what it has once waited for by 300 ms. */
export const useWorkspace = create<{ Workspace?: ComponentType; error?: Error }>(() => ({}));

function loadWorkspace(): void {
  import('./Workspace').then(
    ({ Workspace }) => useWorkspace.setState({ Workspace, error: undefined }),
    (error: Error) => useWorkspace.setState({ error }),
  );
}

export function warmUp(): void {
  engine.warmUp();
  loadWorkspace();
}

/** The signs that do not belong to one control. It comes before the address is followed. */
export function startWarmingUp(): void {
  addEventListener('dragenter', warmUp);
  useApp.subscribe((now, before) => {
    if (now.loading && !before.loading) warmUp();
  });
}
