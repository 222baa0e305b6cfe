import { Keyboard, type LucideIcon, Moon, PanelRight, Share2, SquareChevronRight, Sun } from 'lucide-react';
import type { ReactNode } from 'react';
import type { OpenTrace } from '../../engine/api';
import { formatCount } from '../../model/quantities';
import { type CommandName, commandItem } from '../commands/commands';
import { Select } from '../controls/Select';
import { useIsPhone } from '../phone/isPhone';
import { visitEmptyPage, visitRun } from '../state/address';
import { titleOfTrace } from '../state/lookups';
import { useApp } from '../state/store';
import { PresentButton } from '../story/PresentButton';
import { describeTrace } from './describeTrace';
import { ExportMenu, MoreMenu, OpenMenu } from './HeaderMenus';
import { Logo } from './Logo';

export function CommandButton({ name, icon: Icon }: { name: CommandName; icon: LucideIcon }): ReactNode {
  const { label, hint, run } = commandItem(name);
  return (
    <button
      type="button"
      className="icon-button"
      aria-label={label}
      title={hint ? `${label} (${hint})` : label}
      onClick={run}
    >
      <Icon size={16} />
    </button>
  );
}

function PaletteButton(): ReactNode {
  const { label, hint, run } = commandItem('palette');
  return (
    <button
      type="button"
      className="button commands-button"
      aria-label={label}
      title={`${label} (${hint})`}
      onClick={run}
    >
      <SquareChevronRight size={14} aria-hidden />
      <span>{label}</span>
      <kbd>{hint}</kbd>
    </button>
  );
}

export function TraceTitle({ trace }: { trace: OpenTrace }): ReactNode {
  return (
    <>
      {trace.runs.length > 1 ? (
        <Select
          label={`Run, of ${formatCount(trace.runs.length)}`}
          value={trace.run}
          options={trace.runs.map((run) => ({ value: run, label: run }))}
          onChange={visitRun}
        />
      ) : (
        <h1 className="clip" title={trace.run}>
          {titleOfTrace(trace.info)}
        </h1>
      )}
      <span className="header-facts clip muted">{describeTrace(trace.info)}</span>
    </>
  );
}

export function Header(): ReactNode {
  const trace = useApp((state) => state.trace);
  const theme = useApp((state) => state.theme);
  const isPhone = useIsPhone();
  return (
    <header className="header">
      <button type="button" className="brand" title="Start page" aria-label="Strobe" onClick={visitEmptyPage}>
        <Logo size={20} /> <span>Strobe</span>
      </button>
      {trace && <TraceTitle trace={trace} />}
      <span className="header-actions">
        {!isPhone && <PaletteButton />}
        {trace && !isPhone && (
          <>
            <OpenMenu />
            <ExportMenu />
          </>
        )}
        {trace && !isPhone && <PresentButton />}
        {trace && (
          <button type="button" className="button primary" onClick={commandItem('share').run}>
            <Share2 size={14} aria-hidden /> Share
          </button>
        )}
        {!isPhone && <CommandButton name="help" icon={Keyboard} />}
        {!(trace && isPhone) && <CommandButton name="toggleTheme" icon={theme === 'dark' ? Sun : Moon} />}
        {trace && (isPhone ? <MoreMenu /> : <CommandButton name="toggleFindings" icon={PanelRight} />)}
      </span>
    </header>
  );
}
