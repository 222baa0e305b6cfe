import { type AppState, useApp } from './store';

/** The state, as soon as this holds of it. */
export function until(holds: (state: AppState) => boolean): Promise<AppState> {
  return new Promise((resolve) => {
    const check = () => {
      if (!holds(useApp.getState())) return;
      stop();
      resolve(useApp.getState());
    };
    const stop = useApp.subscribe(check);
    check();
  });
}
