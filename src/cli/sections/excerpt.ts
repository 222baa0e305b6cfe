import { describeDigest, describeExcerpt } from '../../model/describeExcerpt';
import { printable } from '../terminal';
import { headed, type Section } from './section';

/** It leads every report of an excerpt, whichever keys were asked for. */
export const excerptSection: Section = {
  applies: ({ excerpt, isStreamed }) => excerpt !== undefined && !isStreamed,
  async compute({ trace: { info }, structure, limits }) {
    const { excerpt, durationNs } = info;
    if (!excerpt) return { json: null, lines: () => [] };
    const { loops } = await structure();
    const { startNs, endNs, leftOut, digest } = excerpt;
    const [spans, messages, collectives, counterSamples, events] = digest.counts;
    const whole = describeDigest({ ...info, excerpt });
    return {
      json: {
        startNs,
        endNs,
        leftOut,
        limits,
        findingsLeftOut: digest.more ?? 0,
        run: { durationNs, spans, messages, collectives, counterSamples, events },
      },
      lines: () =>
        headed('Excerpt', [
          printable(describeExcerpt({ ...info, excerpt }, loops)),
          ...(whole ? [`Loops and findings are of ${whole}. All else is of the excerpt alone.`] : []),
          ...limits.map(({ keys, message }) => `${keys.join(', ')}: ${message}`),
        ]),
    };
  },
};
