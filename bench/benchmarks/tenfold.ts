/** Every reader and analysis on a trace and on one ten times as large: one line for each pair, with its worst steps. */
import { type Measurement, megabytes } from '../measurement';
import { prepareProbe } from '../probe';
import { factor, type Growth, MOST_GROWTH, type Resource, type TenfoldReport } from '../tenfold/growth';
import { PAIRS, pairPath } from '../tenfold/pairs';
import { formatSeconds } from '../wallTime';

/** Compiling and collecting stay on the thread, and garbage that is still young cannot hide much. */
const NODE_FLAGS = ['--expose-gc', '--single-threaded', '--max-semi-space-size=2'];
const RESOURCES: Resource[] = ['cpuMs', 'peakBytes'];

const times = (growth: Growth, resource: Resource): string => `${factor(growth, resource)?.toFixed(1) ?? '–'} ×`;

function worst(steps: Growth[], resource: Resource): string {
  const most = steps.reduce((a, b) => ((factor(b, resource) ?? 0) > (factor(a, resource) ?? 0) ? b : a));
  return factor(most, resource) === undefined ? '–' : `${times(most, resource)} (${most.step})`;
}

const detail = (growth: Growth): string =>
  `  ${growth.step}: ${growth.cpuMs.map((ms) => ms.toFixed(1)).join(' to ')} ms (${times(growth, 'cpuMs')}), ` +
  `${growth.peakBytes.map(megabytes).join(' to ')} (${times(growth, 'peakBytes')})\n`;

export const tenfold: Measurement[] = Object.entries(PAIRS).map(([name, { about, steps: named }]) => ({
  name: `tenfold/${name}`,
  async run() {
    const probe = await prepareProbe<TenfoldReport>('tenfoldProbe', NODE_FLAGS);
    const { scanMs, steps } = probe(pairPath(name, 1), pairPath(name, 10), ...(named ? ['read', ...named] : []));
    process.stderr.write(steps.map(detail).join(''));
    const [reading, ...others] = steps;
    const ofReading = `Reading ${RESOURCES.map((resource) => times(reading, resource)).join(', ')}`;
    const ofOthers = others.length > 0 ? RESOURCES.map((resource) => worst(others, resource)).join(', ') : '';
    const readMs = reading.cpuMs[1];
    return [
      {
        what: about,
        strobe: ofOthers ? `${ofReading}; worst of ${others.length}: ${ofOthers}` : ofReading,
        peer: `read in ${formatSeconds(readMs / 1000)}, ${(readMs / scanMs).toFixed(0)} × a bare scan`,
        goal: `≤ ${MOST_GROWTH} ×`,
        met: steps.every((step) => RESOURCES.every((resource) => (factor(step, resource) ?? 0) <= MOST_GROWTH)),
      },
    ];
  },
}));
