import { filesOf } from '../../shell/filePicker';
import { visit } from '../../state/address';
import { withPanes } from '../../state/panes';
import { currentOpening, inputsOf } from '../../state/session';
import { currentView, setView, useApp } from '../../state/store';

/**
 * Opens the input again with the files that were picked. They get a folder of their own, since a second run mostly has
 * the file names of the first.
 */
export async function addRun(picked: Event): Promise<void> {
  const [{ trace }, source] = [useApp.getState(), currentOpening()];
  if (!trace || !source) return;
  if ('link' in source) throw new Error('A link holds one run. Save it as .strobe, and open that with the other.');
  const folder = `run ${trace.runs.length + 1}`;
  const more = (await filesOf(picked)).map((file) => ({ ...file, path: `${folder}/${file.path}` }));
  const files = [...(await inputsOf(source)), ...more];
  if (!(await visit({ files }, { ...withPanes(currentView()), run: trace.run }))) return;
  const after = useApp.getState().trace?.runs.find((run) => !trace.runs.includes(run));
  if (after === undefined) throw new Error('Those files hold no run of their own.');
  setView({
    tab: 'compare',
    before: trace.run,
    after,
    beforePart: undefined,
    afterPart: undefined,
    compare: undefined,
  });
  useApp.setState({ drawerOpen: true });
}
