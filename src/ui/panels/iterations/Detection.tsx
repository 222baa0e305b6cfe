/** How loops are found, and what the panels show when there are none. */

import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { LOOP_METHODS, type Loop, type LoopMethod, type Structure } from '../../../engine/api';
import { counted } from '../../../model/quantities';
import { Awaited, Placeholder } from '../../controls/Contained';
import { Select } from '../../controls/Select';
import { setView, useApp, useTrace, useView } from '../../state/store';
import { describeLoop, redetect, useLoop, withoutLoops } from '../../state/structure';
import { formatDuration } from '../../state/times';

const METHOD_LABELS: Record<LoopMethod, string> = {
  auto: 'automatic',
  sequence: 'call sequence',
  signal: 'signal',
  published: 'as published',
};

function Undo({ text, onClick }: { text: string; onClick(): void }): ReactNode {
  return (
    <button type="button" className="chip" title="Back to automatic detection" onClick={onClick}>
      <span className="clip">{text}</span> <X size={12} aria-label="remove" />
    </button>
  );
}

/** What the user has overruled, each with a way back. */
export function Overrides(): ReactNode {
  const [marker, detectIn, { length }] = [useView('marker'), useView('detectIn'), useView('detectOn')];
  if (useTrace().info.excerpt) return null;
  return (
    <>
      {marker && (
        <Undo
          text={marker.kind === 'period' ? `Period ${formatDuration(marker.periodNs)}` : `Marker ${marker.name}`}
          onClick={() => redetect({ marker: undefined })}
        />
      )}
      {detectIn && (
        <Undo
          text={`Within ${formatDuration(detectIn.endNs - detectIn.startNs)}${length > 0 ? `, ${counted(length, 'lane')}` : ''}`}
          onClick={() => redetect({ detectIn: undefined, detectOn: [] })}
        />
      )}
    </>
  );
}

export function MethodSelect(): ReactNode {
  const word = useView('method');
  if (useTrace().info.excerpt) return null;
  const options = LOOP_METHODS.map((value) => ({ value, label: METHOD_LABELS[value] }));
  const choose = (method: LoopMethod) =>
    redetect({ method: method === 'auto' ? undefined : method, marker: undefined });
  return (
    <Select
      label="Method"
      value={LOOP_METHODS.find((method) => method === word) ?? 'auto'}
      options={options}
      onChange={choose}
    />
  );
}

export function LoopSelect(): ReactNode {
  const loops = useApp((state) => state.structure.value?.loops);
  const { index } = useLoop();
  const options = loops?.map((loop, i) => ({ value: String(i), label: describeLoop(loop) })) ?? [];
  return (
    options.length > 1 && (
      <Select
        label="Loop"
        value={String(index)}
        options={options}
        onChange={(loop) => setView({ loop: Number(loop) })}
      />
    )
  );
}

export function WithLoop({
  children,
}: {
  children(loop: Loop, index: number, structure: Structure): ReactNode;
}): ReactNode {
  const answer = useApp((state) => state.structure);
  const { loop, index } = useLoop();
  const { info } = useTrace();
  const { excerpt, counts } = info;
  return (
    <Awaited answer={answer}>
      {(structure) =>
        loop ? (
          children(loop, index, structure)
        ) : (
          <Placeholder>
            <strong>{withoutLoops(info)}</strong>
            <span>{structure.reason}</span>
            <span hidden={excerpt !== undefined}>
              {counts.spans > 0
                ? 'If you know better, select a span and use it as the iteration marker, or click a peak under Phases.'
                : 'If an event marks each iteration, select it and use it as the iteration marker.'}
            </span>
          </Placeholder>
        )
      }
    </Awaited>
  );
}
