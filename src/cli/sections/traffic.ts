import {
  greatestEntries,
  hasTraffic,
  isUnsized,
  KIND_LABELS,
  type KindVolume,
  leastOfSizeClass,
  type TrafficOverview,
  unsizedCalls,
} from '../../engine/api';
import { formatBytes, formatCount } from '../../model/quantities';
import { table } from '../terminal';
import { matrixJson, matrixLines } from './matrix';
import { headed, type Section } from './section';

const PAIRS_LISTED = 10;

const formatMessages = (messages: number): string => (messages > 0 ? formatCount(messages) : 'unknown');

/** The messages inside collectives: measured if the input has them, and otherwise modelled. */
export const internalMatrixSection: Section = {
  applies: ({ totals, counts, rankCount }) =>
    totals ? totals.some(({ kind }) => kind === 'collective') : rankCount > 1 && counts.collectives > 0,
  async compute({ engine, trace, traffic }) {
    const inside = await engine.analyse(trace.handle, 'traffic', { ...traffic, kinds: ['collective'] });
    return {
      json: { ...matrixJson(inside), modelled: inside.isModelled },
      lines: () =>
        matrixLines(
          inside,
          !inside.bytes.some(Boolean) && (trace.info.lacksSizes || unsizedCalls(inside) > 0),
          ` inside collectives (${inside.isModelled ? 'modelled' : 'measured'})`,
        ),
    };
  },
};

const sizeRows = ({ sizes }: KindVolume) =>
  sizes?.flatMap((messages, i) =>
    messages > 0 ? [{ leastBytes: leastOfSizeClass(i), mostBytes: leastOfSizeClass(i + 1) - 1, messages }] : [],
  );

function toJson(traffic: TrafficOverview): object {
  const { source, target, messages, bytes, kinds, models, unmodelledCalls, communicators } = traffic;
  return {
    modelled: traffic.isModelled,
    pairs: source.length,
    kinds: kinds.map(({ isModelled, ...kind }) => ({
      ...kind,
      modelled: isModelled,
      sizes: sizeRows({ ...kind, isModelled }),
    })),
    heaviest: greatestEntries(bytes.some(Boolean) ? bytes : messages, PAIRS_LISTED).map((i) => ({
      source: source[i],
      target: target[i],
      messages: messages[i],
      bytes: bytes[i],
    })),
    models,
    unmodelledCalls,
    unsizedCalls: unsizedCalls(traffic),
    communicators: communicators.map(({ communicator, name, size }) => ({ number: communicator, name, ranks: size })),
  };
}

function commonestSize(kind: KindVolume): string {
  const [row] = sizeRows(kind)?.sort((a, b) => b.messages - a.messages) ?? [];
  if (!row) return '';
  const range =
    row.mostBytes < 2 ? `${row.mostBytes} B` : `${formatCount(row.leastBytes)} to ${formatCount(row.mostBytes)} B`;
  return kind.sizesIncludeCollective ? `${range}, with collectives` : range;
}

function toLines({ kinds, models, unmodelledCalls }: TrafficOverview, lacksSizes = false): string[] {
  const isUnknown = ({ kind, bytes }: KindVolume) =>
    bytes === 0 && (kind === 'collective' ? models.some(isUnsized) : lacksSizes);
  if (kinds.length + unmodelledCalls === 0) return headed('Traffic', ['None.']);
  const rows = kinds.flatMap((kind) => [
    [
      `${KIND_LABELS[kind.kind]}${kind.isModelled ? ' (modelled)' : ''}`,
      formatMessages(kind.messages),
      ...(isUnknown(kind) ? ['unknown', ''] : [formatBytes(kind.bytes), commonestSize(kind)]),
    ],
    ...(kind.kind === 'collective' ? models : []).map((model) => [
      `  ${formatCount(model.calls)} × ${model.family}, ${model.algorithm}`,
      formatCount(model.messages),
      isUnsized(model) ? 'unknown' : formatBytes(model.bytes),
      '',
    ]),
  ]);
  return headed('Traffic', [
    ...table([['', 'Messages', 'Bytes', 'Commonest size'], ...rows]),
    ...(unmodelledCalls > 0 ? [`Collective calls that could not be modelled: ${formatCount(unmodelledCalls)}.`] : []),
  ]);
}

export const trafficSection: Section = {
  applies: hasTraffic,
  async compute({ engine, trace, traffic: request }) {
    const traffic = await engine.analyse(trace.handle, 'traffic', request);
    return { json: toJson(traffic), lines: () => toLines(traffic, trace.info.lacksSizes) };
  },
};
