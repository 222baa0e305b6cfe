import type { ReactNode } from 'react';
import type { TraceInfo } from '../../../engine/api';
import { Awaited, Placeholder } from '../../controls/Contained';
import { Segmented, Select } from '../../controls/Select';
import { trackOfName } from '../../state/lookups';
import { useScope } from '../../state/scope';
import { setView, useTrace, useView } from '../../state/store';
import { useAnalysis } from '../../state/useAnalysis';
import type { PanelSpec } from '../panel';
import { useArgument } from './byArgument';
import { NameTable } from './NameTable';
import { MEASURES, RankTable } from './RankTable';
import './profile.css';

/** Tracks cover the same time, so a list is of one: by default the calls, if there are any. */
function listedTrack(info: TraceInfo, chosen: string | undefined): number {
  const ofKind = (wanted: string) =>
    info.tracks.findIndex(
      ({ kind, role }, track) =>
        kind === wanted && role !== 'hardIrq' && role !== 'softIrq' && info.trackOfName.includes(track),
    );
  return trackOfName(info, chosen) ?? [ofKind('stack'), ofKind('state')].find((track) => track >= 0) ?? 0;
}

function ArgumentControls(): ReactNode {
  const { keys, argument } = useArgument();
  if (!argument) return null;
  const { key, perName } = argument;
  const options = [...new Set([...(keys.value ?? []), key])].map((value) => ({ value, label: value }));
  return (
    <>
      <Select
        label="Argument"
        value={key}
        options={options}
        onChange={(profileArgument) => setView({ profileArgument })}
      />
      <button
        type="button"
        className="select"
        aria-pressed={perName}
        onClick={() => setView({ profilePerName: !perName })}
      >
        <span>
          <span className="muted">Names</span> {perName ? 'apart' : 'together'}
        </span>
      </button>
    </>
  );
}

function ArgumentTable({ track }: { track: number }): ReactNode {
  const [scope, { keys, argument }] = [useScope(), useArgument()];
  const rows = useAnalysis('profile', argument && { scope, by: argument });
  if (!argument)
    return (
      <Awaited answer={keys}>{() => <Placeholder>The spans of this trace have no arguments.</Placeholder>}</Awaited>
    );
  return <Awaited answer={rows}>{(all) => <NameTable {...{ all, track, scope, argument }} />}</Awaited>;
}

function Controls(): ReactNode {
  const { info } = useTrace();
  const [by, chosen, measure] = [useView('profileBy'), useView('profileTrack'), useView('profileMeasure')];
  const tracks = info.tracks.map(({ name }) => ({ value: name, label: name }));
  const track = by === 'rank' ? trackOfName(info, chosen) : listedTrack(info, chosen);
  return (
    <>
      {by === 'rank' && (
        <Select
          label="Cells"
          value={measure}
          options={MEASURES}
          onChange={(profileMeasure) => setView({ profileMeasure })}
        />
      )}
      <ArgumentControls />
      {tracks.length > 1 && (
        <Select
          label="Of"
          value={tracks[track ?? -1]?.value ?? ''}
          options={by === 'rank' ? [{ value: '', label: 'activity' }, ...tracks] : tracks}
          onChange={(name) => setView({ profileTrack: name || undefined })}
        />
      )}
      <Segmented
        label="Group by"
        value={by}
        options={[
          { value: 'name', label: 'By name' },
          { value: 'site', label: 'By call site' },
          { value: 'rank', label: info.rankCount > 0 ? 'By rank' : 'By lane' },
          { value: 'argument', label: 'By argument' },
        ]}
        onChange={(profileBy) => setView({ profileBy })}
      />
    </>
  );
}

function Body(): ReactNode {
  const { info } = useTrace();
  const [scope, by, chosen] = [useScope(), useView('profileBy'), useView('profileTrack')];
  const rows = useAnalysis('profile', by === 'name' || by === 'site' ? { scope, by } : undefined);
  const table = useAnalysis('laneTable', by === 'rank' ? { scope, track: trackOfName(info, chosen) } : undefined);
  if (by === 'rank') return <Awaited answer={table}>{(value) => <RankTable table={value} scope={scope} />}</Awaited>;
  const track = listedTrack(info, chosen);
  if (by === 'argument') return <ArgumentTable track={track} />;
  return <Awaited answer={rows}>{(all) => <NameTable key={by} all={all} track={track} scope={scope} />}</Awaited>;
}

export const profilePanel: PanelSpec = {
  id: 'profile',
  title: 'Profile',
  applies: ({ counts, timeAxis }) => counts.spans > 0 && timeAxis !== 'logical',
  Body,
  Controls,
};
