import { afterAll, expect, test } from 'vitest';
import { engineHere, inputsOf } from '../../testing/openHere';
import { listEvents } from '../../testing/system/eventList';
import { oracle } from '../../testing/system/oracle';
import { simulate } from '../../testing/system/simulate';
import { quietProcesses, slowDisk } from '../../testing/system/workloads';
import { ftraceText, isInFtrace } from '../../testing/system/writeFtrace';
import { SECTIONS } from '../reportSections';

const KEYS = ['cpu', 'io', 'syscalls', 'irq', 'block', 'threadStates'];
const engine = engineHere();
const handles = [];
const processes = () => [
  ...quietProcesses({ pauseNs: 1e6 }),
  slowDisk(),
  [{ name: 'a\x1b[2Jb', program: (os) => os.sleep(5e6) }],
];
const recording = simulate({ cpus: 2, durationNs: 30e6, processes });

async function reporter(options = {}) {
  const trace = await engine.open(inputsOf({ 'trace.txt': ftraceText(recording, options) }));
  handles.push(trace.handle);
  return (key, scope = {}) => SECTIONS[key].compute({ engine, trace, scope });
}

afterAll(() => Promise.all(handles.map((handle) => engine.close(handle))));

test('the keys agree with a plain replay of the events', async () => {
  const [report, want] = [await reporter(), oracle(listEvents(recording).filter(isInFtrace), 'text')];
  for (const key of KEYS) {
    const { json, lines } = await report(key);
    expect(json).toMatchObject(want[key]);
    expect(JSON.stringify(json)).not.toContain('uncertain');
    expect(lines().join(' ')).not.toMatch(/NaN|undefined|Uncertain|\p{Cc}/u);
  }
  expect((await report('cpu')).json.byThread.map(({ name }) => name)).toContain('logger');
  expect((await report('block')).lines().join('\n')).toMatch(/Disk \d+:\d+ read +\d+ /);
  expect((await report('lost')).json).toEqual({ events: 0, packets: 0, stretches: [] });
});

test('every key says when records were lost, and windows count each loss once', async () => {
  const discards = ({ ns, cpu }) => cpu === 0 && ns > 14e6 && ns < 16e6;
  const report = await reporter({ discards });
  for (const key of KEYS) {
    const { json, lines } = await report(key);
    expect(JSON.stringify(json)).toContain('"uncertain":{');
    expect(lines()[1]).toMatch(/Uncertain: \d+ events/);
  }
  const lost = async (startNs, endNs) => (await report('lost', { ranges: [{ startNs, endNs }] })).json.events;
  expect((await lost(0, 15e6)) + (await lost(15e6, 40e6))).toBe(listEvents(recording).filter(discards).length);
});
