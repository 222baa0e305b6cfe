import type { Command } from '../../commands/command';
import { useApp } from '../../state/store';

/** Its input is its own, since the page's replace the open trace. */
function pickRun(webkitdirectory: boolean): void {
  if (!useApp.getState().trace) return;
  const input = Object.assign(document.createElement('input'), { type: 'file', multiple: true, webkitdirectory });
  input.onchange = (event) =>
    import('./addRun')
      .then(({ addRun }) => addRun(event))
      .catch(({ message }: Error) => useApp.setState({ error: `The run could not be added. ${message}` }));
  input.click();
}

export const COMPARE_COMMANDS = {
  addRun: { title: 'Add a run to compare…', group: 'Page', run: () => pickRun(false) },
  addRunFolder: { title: 'Add a folder to compare…', group: 'Page', run: () => pickRun(true) },
} satisfies Record<string, Command>;
