import { type Codecs, oneOf, text } from '../codecs';

export const GPU_PARTS = ['time', 'operators', 'kernels', 'idle'] as const;

export interface GpuSettings {
  gpuPart: (typeof GPU_PARTS)[number];
  /** Which of the operators around a launch is charged for it. */
  gpuOperator: 'innermost' | 'outermost';
  /** The chosen operator or kernel, by its name. */
  gpuRow?: string;
}

export const GPU_DEFAULTS: GpuSettings = { gpuPart: 'time', gpuOperator: 'innermost' };

export const GPU_CODECS: Codecs<GpuSettings> = {
  gpuPart: oneOf(GPU_PARTS),
  gpuOperator: oneOf(['innermost', 'outermost']),
  gpuRow: text,
};
