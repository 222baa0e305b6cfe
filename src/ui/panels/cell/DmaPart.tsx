import { range } from 'd3';
import { type ReactNode, useRef } from 'react';
import { CACHE_LINE_BYTES, type CellReport, type DmaBin, type DmaCommands } from '../../../engine/api';
import { counted, formatBytes, formatCount, formatQuantity, formatShare } from '../../../model/quantities';
import { formatDuration } from '../../../model/time';
import { Key } from '../../charts/legends';
import { Plot } from '../../charts/Plot';
import { Placeholder } from '../../controls/Contained';
import { TipText } from '../../controls/Tooltip';
import { useTrace } from '../../state/store';
import { categoryColour, usePalette } from '../../theme/colours';
import { Part } from '../system/Part';
import { type Column, SortedTable } from '../system/SortedTable';
import { goToCommand, goToStretch } from './goTo';

/** A view of a command has about this many others on each side of it. */
const COMMANDS_AROUND = 6;

const powerOfTwo = (bytes: number): string => (bytes < 1024 ? `${bytes} B` : `${bytes / 1024} KiB`);

/** With empty bins from a quadword to the largest command, so that a lone bar has its place among the legal sizes. */
function allSizes(bins: DmaBin[]): DmaBin[] {
  const absent = range(4, 15)
    .map((bits) => ({ least: 2 ** bits, most: 2 ** (bits + 1) - 1, count: 0, bytes: 0, examples: [] }))
    .filter(({ least }) => !bins.some((bin) => bin.least === least));
  return [...bins, ...absent].sort((a, b) => a.least - b.least);
}

interface BinsProps {
  title: string;
  bins: DmaBin[];
  /** The words for bins under a cache line, and for the others. */
  keys: [string, string];
  describe(bin: DmaBin): string;
  onChoose(bin: DmaBin): void;
}

function Bins({ title, bins, keys, describe, onChoose }: BinsProps): ReactNode {
  const palette = usePalette();
  const [slow, fast] = [palette.warning, categoryColour(palette, 'dma')];
  const all = bins.reduce((sum, { count }) => sum + count, 0);
  const line = bins.findIndex(({ least }) => least === CACHE_LINE_BYTES);
  const binAt = (x: number): DmaBin | undefined => bins[Math.round(x)];
  return (
    <Plot
      title={title}
      note={
        <>
          commands <Key colour={slow}>{keys[0]}</Key> <Key colour={fast}>{keys[1]}</Key>
        </>
      }
      label={`DMA commands by ${title.toLowerCase()}`}
      left={50}
      alone={{ title: `DMA by ${title.toLowerCase()}` }}
      x={{
        domain: [-0.5, bins.length - 0.5],
        ticks: (length) =>
          [...bins.keys()].filter((bin) => (bin - line) % Math.ceil((44 * bins.length) / length) === 0),
        format: (bin) => powerOfTwo(bins[bin].least),
      }}
      y={{
        domain: [0, Math.max(1, ...bins.map(({ count }) => count))],
        format: (count) => (Number.isInteger(count) ? formatQuantity(count) : ''),
      }}
      draw={(context, { x, y, height }) => {
        const half = Math.min(30, 0.42 * (x(1) - x(0)));
        bins.forEach(({ count, least }, bin) => {
          const tall = count > 0 ? Math.max(2, height - y(count)) : 0;
          context.fillStyle = least < CACHE_LINE_BYTES ? slow : fast;
          context.fillRect(x(bin) - half, height - tall, 2 * half, tall);
        });
      }}
      tip={(x) => {
        const bin = binAt(x);
        if (!bin?.count) return undefined;
        const amount = `${counted(bin.count, 'command')} (${formatShare(bin.count / all)}), ${formatBytes(bin.bytes)}`;
        return <TipText title={describe(bin)} lines={[amount, 'Click to see one, and again for another']} />;
      }}
      onPick={(x) => {
        const bin = binAt(x);
        if (bin?.count) onChoose(bin);
      }}
    />
  );
}

interface Row {
  label: string;
  count: number;
  /** What the count is a share of. */
  of: number;
  total: { bytes?: number; ns?: number };
  show(): void;
}

const COLUMNS: Column<Row>[] = [
  { title: 'Count', width: 62, cell: ({ count }) => formatCount(count), saved: [['Count', ({ count }) => count]] },
  {
    title: 'Share',
    width: 52,
    cell: ({ count, of }) => of > 0 && formatShare(count / of),
    saved: [['Share (fraction)', ({ count, of }) => count / of]],
  },
  {
    title: 'Total',
    width: 72,
    cell: ({ total: { bytes = 0, ns } }) => (ns === undefined ? formatBytes(bytes) : formatDuration(ns)),
    saved: [
      ['Total (bytes)', ({ total }) => total.bytes],
      ['Total (ns)', ({ total }) => total.ns],
    ],
  },
];

export function DmaPart({ report }: { report: CellReport }): ReactNode {
  const { info } = useTrace();
  const turn = useRef(0);
  const { dma, dmaCommands, dmaBytes, runNs } = report;
  if (dmaCommands === 0) return <Placeholder>No SPE issued a DMA command in the scope.</Placeholder>;
  const showOne = ({ examples }: Pick<DmaCommands, 'examples'>) => {
    const example = examples[((examples.length >> 1) + turn.current++) % examples.length];
    if (example) goToCommand(info, example, (COMMANDS_AROUND * runNs) / dmaCommands);
  };
  const commands = (label: string, own: DmaCommands): Row => ({
    label,
    count: own.count,
    of: dmaCommands,
    total: { bytes: own.bytes },
    show: () => showOne(own),
  });
  const waits = (label: string, { count, totalNs, longest }: typeof dma.waits): Row => ({
    label,
    count,
    of: dma.waits.count,
    total: { ns: totalNs },
    show: () => longest && goToStretch(info, longest, 3),
  });
  const examples = dma.bySize.flatMap((bin) => bin.examples);
  const rows = [
    commands('Commands', { count: dmaCommands, bytes: dmaBytes, examples }),
    commands('Commands off a cache line', dma.misaligned),
    commands('Commands under 128 bytes', dma.small),
    waits('Tag waits', dma.waits),
    waits('Tag waits with no overlap', dma.bareWaits),
  ];
  const head = `${counted(dma.gets, 'get')}, ${counted(dma.puts, 'put')}`;
  const table = (
    <SortedTable key={head} label="DMA" head={head} rows={rows} columns={COLUMNS} onChoose={({ show }) => show()} />
  );
  return (
    <Part name="cell-dma" table={table}>
      <Bins
        title="Size"
        bins={allSizes(dma.bySize)}
        keys={['small', 'full lines']}
        describe={({ least, most }) => `${formatCount(least)} to ${formatCount(most)} bytes`}
        onChoose={showOne}
      />
      <Bins
        title="Alignment"
        bins={dma.byAlignment}
        keys={['off a line', 'on']}
        describe={({ least }) => `Both addresses are multiples of ${least}`}
        onChoose={showOne}
      />
    </Part>
  );
}
