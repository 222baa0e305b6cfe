import { ChevronDown } from 'lucide-react';
import type { ReactNode } from 'react';
import { KIND_LABELS, type RankGrouping, rankGroups, type TraceInfo, type TrafficOverview } from '../../../engine/api';
import { ALGORITHMS, FAMILIES } from '../../../model/collectiveAlgorithms';
import { formatTags, type MessageFilter } from '../../../model/messageFilter';
import { counted, formatBytes } from '../../../model/quantities';
import { TRAFFIC_KINDS } from '../../../model/traffic';
import { Menu, type MenuItem } from '../../controls/Menu';
import { type Option, Segmented, Select } from '../../controls/Select';
import { SEARCH_COMMANDS } from '../../search/commands';
import { perTrace, setView, useTrace, useView } from '../../state/store';
import type { TrafficView } from './useTrafficView';
import { algorithmLabel, familyLabel, MEASURES } from './wording';

const MOST_RANKS_PER_NODE = 256;

/** Where the input names no nodes, the user may say how many ranks each has. */
const groupingsOf = perTrace((info: TraceInfo): Option<string>[] => {
  const rank = { value: 'rank', label: 'rank' };
  if ((rankGroups(info, 'node')?.names.length ?? 0) > 1) return [rank, { value: 'node', label: 'node' }];
  const sizes = Array.from({ length: Math.min(MOST_RANKS_PER_NODE, info.rankCount / 2) }, (_, i) => i + 1);
  const even = sizes.filter((size) => size > 1 && info.rankCount % size === 0);
  return [rank, ...even.map((size) => ({ value: String(size), label: `node of ${size} ranks` }))];
});

function MenuOf({ label, value, sections }: { label: string; value: string; sections: MenuItem[][] }): ReactNode {
  return (
    <Menu
      align="start"
      sections={sections}
      trigger={
        <button type="button" className="select">
          <span>
            <span className="muted">{label}</span> {value}
          </span>
          <ChevronDown size={13} aria-hidden />
        </button>
      }
    />
  );
}

function KindsMenu(): ReactNode {
  const kinds = useView('kinds');
  const items = TRAFFIC_KINDS.map((kind): MenuItem => {
    const toggled = TRAFFIC_KINDS.filter((each) => kinds.includes(each) !== (each === kind));
    // Turning off the last one turns on the others, so that there is always some to show.
    const next = toggled.length > 0 ? toggled : TRAFFIC_KINDS.filter((each) => each !== kind);
    return { label: KIND_LABELS[kind], checked: kinds.includes(kind), run: () => setView({ kinds: next }) };
  });
  const chosen = items.filter(({ checked }) => checked).map(({ label }) => label.toLowerCase());
  return (
    <MenuOf label="Traffic" value={chosen.length === items.length ? 'all' : chosen.join(', ')} sections={[items]} />
  );
}

/** Lists the families that the window has, or that already have a choice. */
function AlgorithmsMenu({ traffic }: { traffic?: TrafficOverview }): ReactNode {
  const algorithms = useView('algorithms');
  const families = FAMILIES.filter(
    (family) => !traffic || algorithms[family] || traffic.models.some((model) => model.family === family),
  );
  if (families.length === 0) return null;
  const sections = families.map((family) =>
    ALGORITHMS[family].map((algorithm): MenuItem => {
      const checked = algorithms[family] === algorithm;
      const used = traffic?.models.find((model) => model.family === family && model.algorithm === algorithm);
      return {
        label: `${familyLabel(family)}: ${algorithmLabel(algorithm)}`,
        hint: used && counted(used.calls, 'call'),
        checked,
        run: () => setView({ algorithms: { ...algorithms, [family]: checked ? undefined : algorithm } }),
      };
    }),
  );
  const chosen = FAMILIES.filter((family) => algorithms[family]).length;
  const automatic = {
    label: 'By size and number of ranks',
    checked: chosen === 0,
    run: () => setView({ algorithms: {} }),
  };
  return (
    <MenuOf label="Algorithms" value={chosen ? `${chosen} chosen` : 'auto'} sections={[[automatic], ...sections]} />
  );
}

function describeFilter({ bytes, tags }: MessageFilter): string {
  const [least = 0, most = Number.MAX_VALUE] = bytes ?? [];
  const parts = [
    least > 0 && `≥ ${formatBytes(least)}`,
    most < Number.MAX_VALUE && `≤ ${formatBytes(most)}`,
    tags && `tag ${formatTags(tags)}`,
  ];
  return parts.filter(Boolean).join(', ') || 'all';
}

/** Waits are of calls, which no one message's size or tag describes. */
function FilterButton({ filter, isWait }: { filter?: MessageFilter; isWait: boolean }): ReactNode {
  return (
    <button type="button" className={filter ? 'select in-force' : 'select'} onClick={SEARCH_COMMANDS.filters.run}>
      <span>
        <span className="muted">Size, tag</span> {describeFilter(filter ?? {})}
        {filter && isWait && ' (not for waits)'}
      </span>
    </button>
  );
}

export function TrafficControls({
  view: { request, answer, measures, measure, groups },
}: {
  view: TrafficView;
}): ReactNode {
  const { info } = useTrace();
  const [isLog, by, communicator, kinds] = [
    useView('matrixLog'),
    useView('matrixBy'),
    useView('communicator'),
    useView('kinds'),
  ];
  const groupings = groupingsOf(info);
  const communicators = (answer.value?.communicators ?? []).map(({ communicator, name, size }) => ({
    value: String(communicator),
    label: `${name} (${counted(size, 'rank')})`,
  }));
  const chosen = communicators.find(({ value }) => value === String(communicator));
  const groupBy = (matrixBy: RankGrouping) => setView({ matrixBy, pair: undefined, matrixZoom: undefined });
  return (
    <div className="toolbar traffic-controls">
      {measures.length > 1 && (
        <Segmented
          label="Measure"
          value={measure}
          options={measures.map((value) => ({ value, label: MEASURES[value].label }))}
          onChange={(matrixOf) => setView({ matrixOf })}
        />
      )}
      <Segmented
        label="Colour scale"
        value={isLog ? 'log' : 'linear'}
        options={[
          { value: 'linear', label: 'Linear' },
          { value: 'log', label: 'Log' },
        ]}
        onChange={(scale) => setView({ matrixLog: scale === 'log' })}
      />
      {(groupings.length > 1 || groups) && (
        <Select
          label="By"
          value={groups ? String(by) : 'rank'}
          options={groupings}
          onChange={(word) => groupBy(word === 'rank' || word === 'node' ? word : Number(word))}
        />
      )}
      {(info.totals?.length !== 1 || kinds.length < TRAFFIC_KINDS.length) && <KindsMenu />}
      {(communicators.length > 1 || chosen) && (
        <Select
          label="Communicator"
          value={chosen?.value ?? 'all'}
          options={[{ value: 'all', label: 'all' }, ...communicators]}
          onChange={(word) => setView({ communicator: word === 'all' ? undefined : Number(word) })}
        />
      )}
      {info.timeAxis !== 'none' && <FilterButton filter={request.filter} isWait={measure === 'wait'} />}
      {info.counts.collectives > 0 && kinds.includes('collective') && <AlgorithmsMenu traffic={answer.value} />}
    </div>
  );
}
