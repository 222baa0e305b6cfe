import { sum } from 'd3';
import type { ReactNode } from 'react';
import { STORE, WORK_STAGES, type Work, type WorkItem, type WorkStage } from '../../../engine/api';
import type { Category } from '../../../model/category';
import { counted, formatShare } from '../../../model/quantities';
import { formatDuration, formatInstant } from '../../../model/time';
import { Key } from '../../charts/legends';
import { type Frame, Plot } from '../../charts/Plot';
import { TipText } from '../../controls/Tooltip';
import { useTrace } from '../../state/store';
import { categoryColour, usePalette } from '../../theme/colours';
import { useScalingRuns } from './scalingRuns';

/** As on the timeline, work that goes on side by side is cool, and what makes the others wait is warm. */
const STAGES: Record<WorkStage, { title: string; like: Category; what: string }> = {
  plan: { title: 'Plan', like: 'p2p', what: 'Unpacks, reads the headers and cuts the input into chunks' },
  read: { title: 'Map', like: 'compute', what: 'Decodes one chunk, knowing nothing of the others' },
  merge: { title: 'Merge', like: 'wait', what: 'Joins what the chunks left open' },
  route: { title: 'Route', like: 'dma', what: 'Gives one chunk’s records to their threads' },
  build: { title: 'Build', like: 'system', what: 'Puts some lanes’ records in order, and indexes them' },
  finish: { title: 'Finish', like: 'collective', what: 'Joins what crosses lanes' },
};

export const NS_PER_MS = 1e6;
const TALLEST_BAR = 30;
const LABEL_SPACING = 14;
const REACH = 2;

const lengthMs = ({ startMs, endMs }: WorkItem): number => endMs - startMs;
const rowName = (row: number): string => (row === 0 ? 'Store' : `Worker ${row}`);

function itemAt({ items }: Work, ms: number, down: number, { x }: Frame): WorkItem | undefined {
  const distance = (item: WorkItem) => Math.max(x(item.startMs) - x(ms), x(ms) - x(item.endMs));
  const near = items.filter((item) => item.worker + 1 === Math.floor(down) && distance(item) <= REACH);
  return near.sort((a, b) => distance(a) - distance(b))[0];
}

/** The Gantt chart of Strobe's own work on this trace. */
export function WorkChart(): ReactNode {
  const palette = usePalette();
  const own = useTrace().work;
  const shown = useScalingRuns((state) => state.shown);
  const work = shown ?? own;
  const { items, workers, totalMs } = work;
  const colourOf = (stage: WorkStage) => categoryColour(palette, STAGES[stage].like);
  const serialMs = sum(items, (item) => (item.worker === STORE ? lengthMs(item) : 0));
  const busy = (sum(items, lengthMs) - serialMs) / (workers * totalMs);
  const chunks = counted(items.filter(({ stage }) => stage === 'read').length, 'chunk');
  const duration = (ms: number) => formatDuration(ms * NS_PER_MS);
  const title = `${shown ? 'Read again' : 'Opened'} in ${duration(totalMs)}: ${chunks} on ${counted(workers, 'worker')}`;
  const stages = WORK_STAGES.map((stage) => {
    const ms = sum(items, (item) => (item.stage === stage ? lengthMs(item) : 0));
    return (
      ms > 0 && (
        <li key={stage} title={STAGES[stage].what}>
          <Key colour={colourOf(stage)}>
            {STAGES[stage].title} <span className="muted">{duration(ms)}</span>
          </Key>
        </li>
      )
    );
  });
  return (
    <div className="work-chart">
      <Plot
        title={title}
        note={<span className="clip">{`workers busy ${formatShare(busy)}, serial work ${duration(serialMs)}`}</span>}
        label={title}
        alone={{ legend: <ul className="work-stages">{stages}</ul> }}
        left={70}
        right={16}
        x={{ domain: [0, totalMs], format: (ms) => formatInstant(ms * NS_PER_MS, totalMs * 1e4) }}
        y={{
          domain: [workers + 1, 0],
          format: (middle) => rowName(Math.floor(middle)),
          ticks(height) {
            const every = Math.ceil((LABEL_SPACING * (workers + 1)) / height);
            return Array.from({ length: Math.ceil((workers + 1) / every) }, (_, i) => i * every + 0.5);
          },
        }}
        draw={(context, { x, y, width }) => {
          const height = Math.min(TALLEST_BAR, 0.8 * y(1));
          const top = (worker: number) => Math.round(y(worker + 1.5) - height / 2);
          context.fillStyle = palette.trough;
          for (let worker = STORE; worker < workers; worker++) context.fillRect(0, top(worker), width, height);
          for (const { stage, worker, startMs, endMs } of items) {
            const length = x(endMs) - x(startMs);
            context.fillStyle = colourOf(stage);
            context.fillRect(x(startMs), top(worker), length > 3 ? length - 1 : Math.max(0.5, length), height);
          }
        }}
        tip={(ms, down, frame) => {
          const item = itemAt(work, ms, down, frame);
          if (!item) return undefined;
          const { title, what } = STAGES[item.stage];
          const lines = [item.label, `${duration(lengthMs(item))} on ${rowName(item.worker + 1).toLowerCase()}`, what];
          return <TipText title={title} colour={colourOf(item.stage)} lines={lines} />;
        }}
      />
      <ul className="work-stages" aria-label="Time by stage">
        {stages}
      </ul>
    </div>
  );
}
