/** Chrome JSON in which every span has arguments, as a PyTorch profile's operators do. */
import { appendFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { seededRandom } from '../../src/testing/random';

const OPERATORS = ['mm', 'add', 'relu', 'copy_', 'softmax', 'layer_norm', 'sum', 'view'];
const TYPES = ['float', 'c10::BFloat16', 'long int'];
const THREADS = 8;
const SPANS_PER_WRITE = 10_000;

export function writeOperatorsJson(folder: string, spans: number): void {
  const [path, random] = [join(folder, 'trace.json'), seededRandom(1)];
  const pick = <T>(choices: T[]): T => choices[Math.floor(random() * choices.length)];
  const event = (span: number) => {
    const args = { 'External id': span, 'Input type': [pick(TYPES)], 'Input Dims': [[pick([32, 64, 128]), 1024]] };
    const times = { ts: 10 * Math.floor(span / THREADS), dur: 1 + Math.floor(8 * random()) };
    return JSON.stringify({
      ph: 'X',
      name: `aten::${pick(OPERATORS)}`,
      pid: 1,
      tid: 1 + (span % THREADS),
      ...times,
      args,
    });
  };
  writeFileSync(path, '{"traceEvents":[\n');
  for (let first = 0; first < spans; first += SPANS_PER_WRITE) {
    const lines = Array.from({ length: Math.min(SPANS_PER_WRITE, spans - first) }, (_, i) => event(first + i));
    appendFileSync(path, `${first > 0 ? ',\n' : ''}${lines.join(',\n')}`);
  }
  appendFileSync(path, '\n]}\n');
}
