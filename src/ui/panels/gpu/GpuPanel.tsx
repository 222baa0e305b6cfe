import type { ReactNode } from 'react';
import { GPU_PARTS } from '../../../share/settings/gpu';
import { Segmented, Select } from '../../controls/Select';
import { setView, useView } from '../../state/store';
import { ChargesPart } from './ChargesPart';
import { IdlePart } from './IdlePart';
import { TimePart } from './TimePart';
import '../system/system.css';
import './gpu.css';

const PARTS: Record<(typeof GPU_PARTS)[number], { label: string; about: string }> = {
  time: { label: 'Time', about: 'All streams of a GPU together, from its first kernel to its last' },
  operators: { label: 'Operators', about: 'Each kernel and copy is charged to the operator that launched it' },
  kernels: { label: 'Kernels', about: 'Kernels that run side by side each count in full' },
  idle: { label: 'Idle', about: 'What the host was doing while a GPU waited for its next launch' },
};

export default function GpuPanel(): ReactNode {
  const [part, level] = [useView('gpuPart'), useView('gpuOperator')];
  const by = part === 'operators' ? 'operator' : part === 'kernels' ? 'kernel' : undefined;
  return (
    <div className="panel-column">
      <div className="part-bar">
        <Segmented
          label="Part of the GPU tab"
          value={part}
          options={GPU_PARTS.map((value) => ({ value, label: PARTS[value].label }))}
          onChange={(gpuPart) => setView({ gpuPart, gpuRow: undefined })}
        />
        {by && (
          <Select
            label="Operator"
            value={level}
            options={[
              { value: 'innermost', label: 'Innermost' },
              { value: 'outermost', label: 'Outermost' },
            ]}
            onChange={(gpuOperator) => setView({ gpuOperator })}
          />
        )}
        <span className="clip muted">{PARTS[part].about}</span>
      </div>
      {by ? <ChargesPart key={by} by={by} /> : part === 'time' ? <TimePart /> : <IdlePart />}
    </div>
  );
}
