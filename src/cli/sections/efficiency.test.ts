import { expect, test } from 'vitest';
import { engineHere, inputsOf } from '../../testing/openHere';
import { eventLine, headerLines, stateLine } from '../../testing/paraver';
import { efficiencySection } from './efficiency';

/** Two ranks in MPI_Init until 20 and in MPI_Finalize from 90. In between, one computes for 70 and the other for 35. */
const RUN = [
  ...headerLines({ endNs: 100, cpusOfNodes: [2], tasks: Array(2).fill({ threads: 1, node: 1 }) }),
  ...[90, 55].flatMap((doneNs, rank) => [
    stateLine({ task: rank + 1 }, 20, doneNs, 1),
    ...[
      [0, 31],
      [20, 0],
      [doneNs, 32],
      [100, 0],
    ].map(([ns, call]) => eventLine({ task: rank + 1 }, ns, [50000003, call])),
  ]),
].join('\n');

test('the report has the whole trace, and the time between MPI_Init and MPI_Finalize', async () => {
  const engine = engineHere();
  const trace = await engine.open(inputsOf({ 'run.prv': `${RUN}\n` }), {});
  const structure = () => engine.analyse(trace.handle, 'structure', { scope: {} });
  const { json, lines } = await efficiencySection.compute({ engine, trace, scope: {}, structure, runWasChosen: false });
  engine.close(trace.handle);
  expect(json).toMatchObject({
    loadBalance: 0.75,
    communication: 0.7,
    parallel: 0.525,
    initToFinalize: { startNs: 20, endNs: 90, communication: 1, parallel: 0.75 },
  });
  expect(lines().join('\n')).toMatch(/Communication +70\.0% ! +100\.0%/);
});
