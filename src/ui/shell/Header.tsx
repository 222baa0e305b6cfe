import { ChevronDown, Keyboard, type LucideIcon, Moon, PanelRight, Scissors, Share2, Sun } from 'lucide-react';
import type { ReactNode } from 'react';
import type { OpenTrace } from '../../engine/api';
import { formatName } from '../../model/formatNames';
import { counted, formatBytes, formatCount, formatQuantity } from '../../model/quantities';
import { isSystemThread } from '../../model/system';
import { formatDuration } from '../../model/time';
import type { LaneKind } from '../../model/trace';
import { type CommandName, commandItem } from '../commands/commands';
import { Menu } from '../controls/Menu';
import { Select } from '../controls/Select';
import { visitEmptyPage, visitRun } from '../state/address';
import { titleOfTrace } from '../state/lookups';
import { useApp } from '../state/store';
import { PresentButton } from '../story/PresentButton';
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

function describe({ info }: OpenTrace): string {
  const many = (count: number, noun: string) =>
    count > 0 && (count < 1e5 ? counted(count, noun) : `${formatQuantity(count)} ${noun}s`);
  const { rankCount, durationNs, counts, format, cutOf, cell, excerpt } = info;
  const ofKind = (wanted: LaneKind) => info.lanes.filter(({ kind }) => kind === wanted).length;
  if (info.totals) {
    const sum = (of: 'messages' | 'bytes') => info.totals?.reduce((total, kind) => total + kind[of], 0) ?? 0;
    const sizes = [many(rankCount, 'rank'), many(ofKind('node'), 'node'), many(sum('messages'), 'message')];
    return [formatName(format), ...sizes, formatBytes(sum('bytes')), 'no time axis'].filter(Boolean).join(' · ');
  }
  const isSystem = info.hosts !== undefined;
  const [spans, messages, , , events] = excerpt?.digest.counts ?? [counts.spans, counts.messages, 0, 0, counts.events];
  const hostCount = info.hosts?.length ?? 0;
  const parts = [
    cell?.isSimulated ? `${formatName(format)} (simulated)` : formatName(format),
    many(ofKind('spe'), 'SPE'),
    many(ofKind('context'), 'context'),
    hostCount > 1 && counted(hostCount, 'host'),
    ...(isSystem ? [many(info.cpuCount, 'CPU'), many(info.lanes.filter(isSystemThread).length, 'thread')] : []),
    many(rankCount, 'rank'),
    info.timeAxis === 'logical'
      ? 'logical time'
      : `${formatDuration(durationNs)}${cutOf ? ` from ${formatDuration(cutOf.startNs)} into the run` : ''}`,
    ...(isSystem ? [many(events, 'event')] : [many(spans, 'span'), many(messages, cell ? 'mailbox word' : 'message')]),
  ];
  return (excerpt ? 'Excerpt of a run: ' : '') + parts.filter(Boolean).join(' · ');
}

export function Header(): ReactNode {
  const trace = useApp((state) => state.trace);
  const theme = useApp((state) => state.theme);
  return (
    <header className="header">
      <button type="button" className="brand" title="Start page" onClick={visitEmptyPage}>
        <Logo size={20} /> Strobe
      </button>
      {trace && (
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
          <span className="header-facts clip muted">{describe(trace)}</span>
        </>
      )}
      <span className="header-actions">
        {trace && (
          <>
            <Menu
              sections={[[commandItem('openFiles'), commandItem('openFolder')]]}
              trigger={
                <button type="button" className="button">
                  Open <ChevronDown size={13} aria-hidden />
                </button>
              }
            />
            <button type="button" className="button" onClick={commandItem('saveCut').run}>
              {trace.info.timeAxis === 'none' ? (
                'Save'
              ) : (
                <>
                  <Scissors size={14} aria-hidden /> Save a cut
                </>
              )}
            </button>
          </>
        )}
        {trace && <PresentButton />}
        {trace && (
          <button type="button" className="button primary" onClick={commandItem('share').run}>
            <Share2 size={14} aria-hidden /> Share
          </button>
        )}
        <CommandButton name="help" icon={Keyboard} />
        <CommandButton name="toggleTheme" icon={theme === 'dark' ? Sun : Moon} />
        {trace && <CommandButton name="toggleFindings" icon={PanelRight} />}
      </span>
    </header>
  );
}
