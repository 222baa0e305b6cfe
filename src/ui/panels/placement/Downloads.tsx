import { Download } from 'lucide-react';
import { Popover } from 'radix-ui';
import { type ReactNode, useMemo } from 'react';
import {
  LAUNCHER_FORMATS,
  LAUNCHERS,
  type LauncherFile,
  launcherFile,
  type Placement,
  readHosts,
  recordedHosts,
} from '../../../engine/api';
import { Segmented } from '../../controls/Select';
import { download } from '../../export/saveFile';
import { setView, useView } from '../../state/store';

const PREVIEW_LINES = 4;

function Form({ placed }: { placed: Placement }): ReactNode {
  const launcher = useView('launcher');
  const format = LAUNCHER_FORMATS.find((own) => own === launcher) ?? 'rankfile';
  const hosts = useView('hosts');
  const namesHosts = format !== 'cray';
  const { file, problem } = useMemo((): { file?: LauncherFile; problem?: string } => {
    try {
      return {
        file: launcherFile(placed, format, { hosts: namesHosts && hosts.trim() ? readHosts(hosts) : undefined }),
      };
    } catch (error) {
      return { problem: (error as Error).message };
    }
  }, [placed, format, hosts, namesHosts]);
  const { fileName } = LAUNCHERS[format];
  const recorded = recordedHosts(placed)?.slice(0, 9).join(',');
  const lines = file?.text.trimEnd().split('\n', PREVIEW_LINES + 1) ?? [];
  return (
    <>
      <Segmented
        label="Launcher"
        value={format}
        options={LAUNCHER_FORMATS.map((value) => ({ value, label: LAUNCHERS[value].title }))}
        onChange={(chosen) => setView({ launcher: chosen })}
      />
      {namesHosts && (
        <label className="placement-field">
          <span className="muted">Hosts</span>
          <input
            aria-invalid={problem !== undefined}
            placeholder={recorded ? `As recorded: ${recorded}` : 'As a,b,c or node[01-04]'}
            spellCheck={false}
            autoComplete="off"
            value={hosts}
            onChange={({ target }) => setView({ hosts: target.value })}
          />
        </label>
      )}
      {file ? (
        <>
          <pre className="preview">{lines.map((line, i) => (i < PREVIEW_LINES ? line : '…')).join('\n')}</pre>
          <h3>Run with</h3>
          <pre className="command">{file.command}</pre>
          <ul className="muted">
            {file.caveats.map((caveat) => (
              <li key={caveat}>{caveat}</li>
            ))}
          </ul>
        </>
      ) : (
        <p role="status" className="bad">
          {problem}
        </p>
      )}
      <button
        type="button"
        className="button primary"
        disabled={!file}
        onClick={() => file && download(fileName, [new Blob([file.text])])}
      >
        Save {fileName}
      </button>
    </>
  );
}

/** The placement as a launcher's file, with the command that uses it. */
export function Downloads({ placed }: { placed?: Placement }): ReactNode {
  return (
    <Popover.Root>
      <Popover.Trigger className="button" disabled={!placed}>
        <Download size={13} aria-hidden /> Download
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          className="menu launcher"
          side="top"
          align="end"
          sideOffset={6}
          collisionPadding={8}
          aria-label="Download the placement"
        >
          {placed && <Form placed={placed} />}
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}
