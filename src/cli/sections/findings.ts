import type { Finding } from '../../engine/api';
import { whyNoFindings } from '../../model/excerptLimits';
import { formatShare } from '../../model/quantities';
import { printable } from '../terminal';
import { headed, type Section } from './section';

function toJson({ id, title, share, evidence, advice, view }: Finding): object {
  const { startNs, endNs } = view.window;
  return { id, title, share, evidence, advice, window: { startNs: Math.round(startNs), endNs: Math.round(endNs) } };
}

function toLines({ title, share, evidence, advice }: Finding, whole: string): string[] {
  const heading = share > 0 ? `${title} (${formatShare(share)} of ${whole})` : title;
  return headed(heading, advice ? [evidence, advice] : [evidence]).map(printable);
}

export const findingsSection: Section = {
  applies: ({ counts, totals, excerpt, losses = [] }) =>
    counts.spans + losses.length > 0 || (totals ?? excerpt) !== undefined,
  async compute(subject) {
    const { engine, trace, scope } = subject;
    const found = await engine.analyse(trace.handle, 'findings', { scope, structure: await subject.structure() });
    const isWindow = trace.info.excerpt ? trace.info.excerpt.digest.within : scope.ranges;
    return {
      json: found.map(toJson),
      lines: () => {
        const lines = found.flatMap((finding) => toLines(finding, isWindow ? 'the window' : 'the run'));
        return headed('Findings', lines.length > 0 ? lines : [whyNoFindings(trace.info) ?? 'None.']);
      },
    };
  },
};
