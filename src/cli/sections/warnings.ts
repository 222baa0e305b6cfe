import type { Diagnostic } from '../../model/diagnostics';
import { printable } from '../terminal';
import { headed, type Section } from './section';

export const warningsSection: Section = {
  applies: () => true,
  async compute({ trace: { info, run, runs }, runWasChosen }) {
    const warnings: Diagnostic[] = [...info.diagnostics];
    const others = runWasChosen ? [] : runs.filter((path) => path !== run);
    if (others.length > 0) {
      const message = `The input holds ${runs.length} runs, and this is ${run}. Choose another with --run: ${others.join(', ')}.`;
      warnings.unshift({ code: 'several-runs', count: others.length, message, first: { file: others[0] } });
    }
    return {
      json: warnings,
      lines: () =>
        warnings.length > 0
          ? headed(
              'Warnings',
              warnings.map(({ message }) => printable(message)),
            )
          : [],
    };
  },
};
