// node iterations.js TRACE: prints a run's loops and findings, and the iteration that sends most.
import { openTrace } from 'strobe';

const trace = await openTrace(process.argv.slice(2));
try {
  const { ranks, durationNs } = await trace.analyse('summary');
  console.log(`${ranks} ranks, ${(durationNs / 1e6).toFixed(1)} ms`);

  for (const [i, { iterations, periodNs }] of (await trace.analyse('loops')).entries()) {
    console.log(`Loop ${i + 1}: ${iterations} iterations of ${(periodNs / 1e6).toFixed(2)} ms`);
  }
  for (const { title } of await trace.analyse('findings')) console.log(`Finding: ${title}`);

  const bytesByIteration = new Map();
  for (const { loop, iteration, bytes } of await trace.table('messages')) {
    if (iteration === null) continue;
    const key = `iteration ${iteration} of loop ${loop}`;
    bytesByIteration.set(key, (bytesByIteration.get(key) ?? 0) + (bytes ?? 0));
  }
  const [most] = [...bytesByIteration].sort((a, b) => b[1] - a[1]);
  if (most) console.log(`Most bytes in ${most[0]}: ${most[1]}`);
} finally {
  trace.close();
}
