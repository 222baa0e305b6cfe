/** What is at a point of the lanes, and what its tooltip says. */
import type { ReactNode } from 'react';
import type { EventDetails, Hit, MessageRef, OpenTrace } from '../../engine/api';
import { callKind, MAILBOXES } from '../../model/cell';
import { fullLaneName } from '../../model/lanes';
import { oneSidedName } from '../../model/oneSided';
import { counted, formatBytes, formatQuantity, formatShare } from '../../model/quantities';
import type { TimeRange } from '../../model/scope';
import { isSystemThread, type Loss } from '../../model/system';
import { isFlow, LAUNCH, NONE, ONE_SIDED } from '../../model/trace';
import { TipText } from '../controls/Tooltip';
import { NOT_INCLUDED } from '../excerpt/veil';
import { runAt } from '../state/cellRuns';
import { groupOfName } from '../state/lens';
import { counterChoices } from '../state/lookups';
import { engine } from '../state/store';
import { formatDuration, formatInstant } from '../state/times';
import { colourOfName } from '../theme/colours';
import { rowAt } from './layout';
import { useOverlays } from './overlays';
import { arrowAt, drawnArrows, type Segment } from './paintArrows';
import type { Scene } from './scene';

export type Target =
  | { kind: 'message'; message: MessageRef; bytes: number; tag: number; messageKind: number }
  | { kind: 'span'; hit: Hit; row: number; lane: number; notes: string[] }
  | { kind: 'notes'; lane: number; notes: string[] }
  | { kind: 'events'; range: TimeRange; lane: number; total: number; events: EventDetails[] }
  | { kind: 'counter'; lane: number; counter: number; mean: number; min: number; max: number }
  | { kind: 'node'; lane: number; label: string };

const ARROW_REACH = 3.5;
const EVENT_REACH = 4;
const LOSS_REACH = 1.5;
/** Beyond this, faint arrows would come between the pointer and most spans. */
const MOST_THINNING_TO_PICK = 4;

export const timeAt = ({ window, width }: Scene, x: number): number =>
  window.startNs + (x / width) * (window.endNs - window.startNs);

function distanceTo([x0, y0, x1, y1]: Segment, x: number, y: number): number {
  const along = Math.max(
    0,
    Math.min(1, ((x - x0) * (x1 - x0) + (y - y0) * (y1 - y0)) / ((x1 - x0) ** 2 + (y1 - y0) ** 2 || 1)),
  );
  return Math.hypot(x0 + along * (x1 - x0) - x, y0 + along * (y1 - y0) - y);
}

function nearestArrow(scene: Scene, x: number, y: number): Target | undefined {
  const arrows = scene.view.arrows ? scene.fetched?.viewport.arrows : undefined;
  if (!arrows || arrows.oneIn > MOST_THINNING_TO_PICK) return undefined;
  let nearest: Target | undefined;
  let reach = ARROW_REACH;
  for (const { index, head, tail = head } of drawnArrows(scene, arrows)) {
    const distance = Math.min(distanceTo(head, x, y), distanceTo(tail, x, y));
    if (distance >= reach) continue;
    reach = distance;
    nearest = {
      kind: 'message',
      message: arrowAt(arrows, index),
      bytes: arrows.bytes[index],
      tag: arrows.tag[index],
      messageKind: arrows.kind[index],
    };
  }
  return nearest;
}

export async function targetAt({ handle }: OpenTrace, scene: Scene, x: number, y: number): Promise<Target | undefined> {
  const { layout, fetched, scrollTop } = scene;
  if (y + scrollTop >= layout.height || !fetched) return undefined;
  const { excerpt } = scene.info;
  if (excerpt && (timeAt(scene, x) < excerpt.startNs || timeAt(scene, x) > excerpt.endNs)) {
    return { kind: 'notes', lane: layout.rows[rowAt(scene, y)].lane, notes: [NOT_INCLUDED] };
  }
  const arrow = nearestArrow(scene, x, y);
  if (arrow) return arrow;
  const row = rowAt(scene, y);
  const { kind, id, lane, lanes, layer, counter, showsEvents, label } = layout.rows[row];
  if (kind === 'heading') return undefined;
  if (lanes[0] !== lane) return { kind: 'node', lane, label };
  if (counter !== NONE) {
    const cells = fetched.counters.get(id);
    const cell = Math.floor(timeAt(scene, x) / 2 ** fetched.level) - fetched.firstCell;
    if (!cells || !Number.isFinite(cells.mean[cell])) return undefined;
    return { kind: 'counter', lane, counter, mean: cells.mean[cell], min: cells.min[cell], max: cells.max[cell] };
  }
  if (showsEvents) {
    const range = { startNs: timeAt(scene, x - EVENT_REACH), endNs: timeAt(scene, x + EVENT_REACH) };
    const found = await engine.query(handle, 'eventsAt', { lane, ...range });
    return found.total > 0 ? { kind: 'events', range, lane, ...found } : undefined;
  }
  const hit = await engine.query(handle, 'spanAt', {
    lane,
    ...layer,
    naming: scene.lens.naming,
    startNs: timeAt(scene, x - 0.5),
    endNs: timeAt(scene, x + 0.5),
  });
  const [fromNs, toNs] = [timeAt(scene, x - LOSS_REACH), timeAt(scene, x + LOSS_REACH)];
  const own = scene.info.lanes[lane];
  const concerns = (other: number) =>
    other === lane || (isSystemThread(own) && scene.info.lanes[other].clock === own.clock);
  const losses = (scene.info.losses ?? []).filter(
    (loss) => loss.startNs <= toNs && loss.endNs >= fromNs && concerns(loss.lane),
  );
  const pixel = { startNs: timeAt(scene, x - 0.5), endNs: timeAt(scene, x + 0.5) };
  const notes = [describeLosses(losses), ...useOverlays.getState().map((overlay) => overlay.tip?.(lane, pixel))].filter(
    (note) => typeof note === 'string',
  );
  if (hit && scene.info.names[hit.name].category === 'dma' && scene.info.cell) {
    // The command that made its tag pending is a record of the context, whichever side is shown.
    const owner = runAt(scene.info, lane, hit.startNs)?.lane ?? lane;
    const { events } = await engine.query(handle, 'eventsAt', {
      lane: owner,
      startNs: hit.startNs,
      endNs: hit.startNs,
    });
    notes.unshift(...events.filter(({ name }) => callKind(name) === 'dma').map(describeEvent));
  }
  if (hit) return { kind: 'span', hit, row, lane, notes };
  return notes.length > 0 ? { kind: 'notes', lane, notes } : undefined;
}

const LONGEST_EVENT_LINE = 90;

export function describeEvent({ name, fields }: EventDetails): string {
  const label = fields.find((field) => field.name === 'label')?.value;
  const named = (field: (typeof fields)[number]) => (fields.length > 1 ? `${field.name}=${field.value}` : field.value);
  const line = `${name}: ${label ?? fields.map(named).join(' ')}`;
  return line.length > LONGEST_EVENT_LINE ? `${line.slice(0, LONGEST_EVENT_LINE - 1)}…` : line;
}

function describeLosses(losses: Loss[]): string | false {
  const total = (key: 'events' | 'packets') => losses.reduce((sum, loss) => sum + loss[key], 0);
  const lost = [
    total('events') > 0 && counted(total('events'), 'event'),
    total('packets') > 0 && counted(total('packets'), 'packet'),
  ];
  return (
    losses.length > 0 &&
    `${lost.filter(Boolean).join(' and ') || 'Switches'} went missing about here, so this may be wrong`
  );
}

export function tipOf({ info, palette, colourBy }: Scene, target: Target): ReactNode {
  const laneName = (lane: number) => fullLaneName(info.lanes, lane);
  switch (target.kind) {
    case 'message': {
      const { sendLane, receiveLane, sendNs, receiveNs } = target.message;
      const lines = isFlow(target.messageKind)
        ? [
            `${target.messageKind === LAUNCH ? 'Launched' : 'A flow that leaves'} at ${formatInstant(sendNs)}`,
            `${target.messageKind === LAUNCH ? 'Starts' : 'Arrives'} ${formatDuration(Math.max(0, receiveNs - sendNs))} later`,
          ]
        : info.hosts
          ? [`Wake-up at ${formatInstant(sendNs)}`]
          : info.cell
            ? [
                `A word in the ${MAILBOXES[target.tag]} mailbox`,
                `Written at ${formatInstant(sendNs)}, and read ${formatDuration(Math.max(0, receiveNs - sendNs))} later`,
              ]
            : [
                `${info.lacksSizes ? 'Unknown size' : formatBytes(target.bytes)} in ${formatDuration(receiveNs - sendNs)}`,
                `${target.messageKind === ONE_SIDED ? `${oneSidedName(target.tag)}, started` : 'Sent'} at ${formatInstant(sendNs)}`,
              ];
      return <TipText title={`${laneName(sendLane)} → ${laneName(receiveLane)}`} lines={lines} />;
    }
    case 'span': {
      const { name, startNs, endNs, caller, share } = target.hit;
      const { text, file, line } = info.names[name];
      const lines = [
        `${formatDuration(endNs - startNs)} on ${laneName(target.lane)}, from ${formatInstant(startNs, (endNs - startNs) / 100 || 1)}`,
        groupOfName(info, name) && `In the group ${groupOfName(info, name)}`,
        caller ? `Called from ${caller}` : file && `${file.split('/').pop()}:${line}`,
        share !== undefined && `Fills ${formatShare(share)} of this pixel; zoom in for the rest`,
        ...target.notes,
      ];
      return <TipText title={text} colour={colourOfName(info, palette, colourBy, name)} lines={lines} />;
    }
    case 'events': {
      const shown = target.events.slice(0, 6);
      const lines = [
        ...shown.map(describeEvent),
        target.total > shown.length && `and ${target.total - shown.length} more`,
      ];
      return <TipText title={`${laneName(target.lane)} at ${formatInstant(shown[0].timeNs)}`} lines={lines} />;
    }
    case 'counter': {
      const {
        name,
        unit = '',
        description,
      } = counterChoices(info).find(({ counter }) => counter === target.counter) ?? {};
      const spread =
        target.min < target.max && `${formatQuantity(target.min)} to ${formatQuantity(target.max)} in this pixel`;
      return (
        <TipText
          title={`${name}: ${formatQuantity(target.mean)} ${unit}`}
          lines={[laneName(target.lane), spread, description]}
        />
      );
    }
    case 'notes':
      return <TipText title={laneName(target.lane)} lines={target.notes} />;
    case 'node':
      return <TipText title={info.lanes[target.lane].name} lines={[`What most of its ${target.label} are doing`]} />;
  }
}
