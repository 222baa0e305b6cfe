import type { ReactNode } from 'react';
import { Dialog } from '../controls/Dialog';
import type { Command } from './command';
import { COMMANDS, describeKey } from './commands';

const GESTURES: [string, string[]][] = [
  ['Zoom about the pointer', [`${describeKey('Mod+')}wheel`, 'pinch']],
  ['Pan', ['Shift drag', 'Shift wheel']],
  ['Change the height of the lanes', ['Alt wheel']],
  ['Select time and lanes', ['drag']],
  ['The same without snapping', ['Alt drag']],
  ['Zoom to a span', ['double click']],
];

const PRESENTING: [string, string[]][] = [
  ['Next step', ['→', 'Page Down', 'Space']],
  ['Previous step', ['←', 'Page Up']],
  ['Back to the step', ['R']],
  ['Blank the screen', ['B']],
  ['Stop', ['Esc']],
];

const PANEL: [string, string[]][] = [
  ['Point, or go to a row', ['←', '→', '↑', '↓']],
  ['Choose', ['Enter']],
  ['Go on', ['Tab']],
];

const FLAME_GRAPH: [string, string[]][] = [
  ['Move', ['←', '→', '↑', '↓']],
  ['Zoom in', ['Enter', 'click']],
  ['Zoom out', ['Esc']],
  ['Show the longest call', ['Shift Enter', 'double click']],
];

function Sheet({ title, entries }: { title: string; entries: [string, string[]][] }): ReactNode {
  return (
    <section>
      <h3>{title}</h3>
      <dl>
        {entries.map(([action, keys]) => (
          <div key={action}>
            <dt>{action}</dt>
            <dd>
              {keys.map((key) => (
                <kbd key={key}>{key}</kbd>
              ))}
            </dd>
          </div>
        ))}
      </dl>
    </section>
  );
}

export default function HelpDialog(): ReactNode {
  const commands: Command[] = Object.values(COMMANDS);
  const entries = (wanted: Command['group']) =>
    commands.flatMap(({ title, group, keys }): [string, string[]][] =>
      group === wanted && keys ? [[title, keys.map(describeKey)]] : [],
    );
  return (
    <Dialog title="Keys and gestures">
      <div className="help">
        <Sheet title="Move" entries={entries('Move')} />
        <Sheet title="Select" entries={entries('Select')} />
        <Sheet title="Lanes" entries={entries('Lanes')} />
        <Sheet title="Pointer" entries={GESTURES} />
        <Sheet title="Page" entries={entries('Page')} />
        <Sheet title="While presenting" entries={PRESENTING} />
        <Sheet title="In a plot or a table" entries={PANEL} />
        <Sheet title="In a flame graph" entries={FLAME_GRAPH} />
      </div>
      <footer>
        <button type="button" className="link" onClick={COMMANDS.palette.run}>
          All commands, also those without a key
        </button>
      </footer>
    </Dialog>
  );
}
