import { ChevronDown, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { counted, formatCount } from '../../model/quantities';
import { commandItem } from '../commands/commands';
import { Menu } from '../controls/Menu';
import { Select } from '../controls/Select';
import { FilterButtons } from '../filters/FilterButtons';
import { burstMeasures, chooseBurstMeasure, useBurstMeasure, useShowsBursts } from '../state/bursts';
import { useLens } from '../state/lens';
import { counterChoices, findName, trackOfName } from '../state/lookups';
import { setView, useApp, useTrace, useView } from '../state/store';
import { useColourBy } from '../theme/colourBy';
import { FITTING_ROW, READABLE_ROW, usualRowHeight } from './layout';
import { showsThreads } from './rows';

const menuButton = (label: string) => (
  <button type="button" className="select">
    {label} <ChevronDown size={13} aria-hidden />
  </button>
);

function LanesMenu(): ReactNode {
  const { info } = useTrace();
  const [rowHeight, hidden] = [useView('rowHeight'), useView('hidden')];
  const subLanes = useView('subLanes');
  const threads = showsThreads(info, useView('threads'));
  const hasThreads = info.lanes.some(({ kind }) => kind === 'thread' || kind === 'gpu' || kind === 'metric');
  const usual = usualRowHeight(info);
  const fits = rowHeight === (usual && FITTING_ROW);
  const switches = [
    {
      label: 'Fit all lanes on screen',
      hint: 'Alt + wheel',
      checked: fits,
      run: () => setView({ rowHeight: usual ? (fits ? undefined : FITTING_ROW) : fits ? READABLE_ROW + 6 : undefined }),
    },
    ...(hasThreads
      ? [
          {
            label: info.cell ? 'Each sleeping thread' : 'Threads',
            checked: threads,
            run: () => setView({ threads: !threads }),
          },
        ]
      : []),
    ...(info.tracks.some(({ shown }) => shown)
      ? [{ label: 'Sub-lanes', checked: subLanes, run: () => setView({ subLanes: !subLanes }) }]
      : []),
  ];
  const unhide =
    hidden.length > 0
      ? [{ label: `Show ${counted(hidden.length, 'hidden lane')}`, run: () => setView({ hidden: [] }) }]
      : [];
  const actions = (['expandLanes', 'collapseLanes', 'collapseNodes', 'resetLanes'] as const).map(commandItem);
  return (
    <Menu
      trigger={menuButton(hidden.length > 0 ? `Lanes (${hidden.length} hidden)` : 'Lanes')}
      sections={[switches, [...unhide, ...actions]]}
    />
  );
}

function CountersMenu(): ReactNode {
  const chosen = useView('counters');
  const items = counterChoices(useTrace().info).map(({ name, description }) => {
    const checked = chosen.includes(name);
    return {
      label: name,
      hint: description,
      checked,
      run: () => setView({ counters: checked ? chosen.filter((other) => other !== name) : [...chosen, name] }),
    };
  });
  return items.length > 0 && <Menu trigger={menuButton('Counters')} sections={[items]} />;
}

function ArrowsSwitch(): ReactNode {
  const [arrows, oneIn] = [useView('arrows'), useApp((state) => state.arrowsOneIn)];
  const areWakeups = useTrace().info.hosts !== undefined;
  const tooDense = areWakeups
    ? 'Wake-ups are too dense to draw; zoom in'
    : 'Messages are too dense to draw them all; zoom in for more';
  const title = arrows && oneIn > 1 ? tooDense : undefined;
  const some = areWakeups ? 'zoom in' : `1 in ${formatCount(oneIn)}`;
  return (
    <button
      type="button"
      className="select"
      aria-pressed={arrows}
      title={title}
      onClick={() => setView({ arrows: !arrows })}
    >
      <span>
        <span className="muted">{areWakeups ? 'Wake-ups' : 'Arrows'}</span> {!arrows ? 'off' : oneIn > 1 ? some : 'all'}
      </span>
    </button>
  );
}

const BURST_PREFIX = 'burst ';

function ColourSelect(): ReactNode {
  const [colourBy, showsBursts, measure] = [useColourBy(), useShowsBursts(), useBurstMeasure()];
  const words = ['category', 'name', ...burstMeasures(useTrace().info).map(({ value }) => BURST_PREFIX + value)];
  const choose = (word: string) => {
    if (word === 'category' || word === 'name')
      return setView({ colourBy: word, ...(showsBursts && { bursts: false }) });
    chooseBurstMeasure(word.slice(BURST_PREFIX.length));
    setView({ bursts: true });
  };
  return (
    <Select
      label="Colour"
      value={showsBursts ? BURST_PREFIX + measure.value : colourBy}
      options={words.map((word) => ({ value: word, label: word }))}
      onChange={choose}
    />
  );
}

/** How the lanes are drawn. */
export function Toolbar({ children }: { children: ReactNode }): ReactNode {
  const { info } = useTrace();
  const [highlight, naming] = [useView('highlight'), useLens('naming')];
  const track = info.tracks[trackOfName(info, useView('track')) ?? -1]?.name;
  return (
    <div className="toolbar">
      {highlight.length === 2 && (
        <button type="button" className="chip" title="Stop highlighting" onClick={() => setView({ highlight: [] })}>
          <span className="clip">
            {naming?.labels[naming.ruleOf[findName(info, highlight[0], highlight[1])]] ?? highlight[1]}
          </span>{' '}
          <X size={12} aria-label="Stop highlighting" />
        </button>
      )}
      <FilterButtons />
      {children}
      {info.tracks.length > 1 && (
        <Select
          label="Show"
          value={track ?? ''}
          options={[{ value: '', label: 'activity' }, ...info.tracks.map(({ name }) => ({ value: name, label: name }))]}
          onChange={(name) => setView({ track: name || undefined })}
        />
      )}
      <ColourSelect />
      <CountersMenu />
      {info.counts.messages > 0 && <ArrowsSwitch />}
      <LanesMenu />
    </div>
  );
}
