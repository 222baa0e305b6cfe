import fc from 'fast-check';
import { expect, test } from 'vitest';
import { listFaults, listTotals } from '../../testing/listings';
import { readTrace } from '../../testing/openHere';
import { PajeWriter } from '../../testing/paje';

const read = (text) => readTrace({ 'm.txt': text });
const PLAIN = '2 0 300 3\n0 1 100 1\n';

test('lines in any order add up by pair', () =>
  fc.assert(
    fc.asyncProperty(
      fc.array(fc.tuple(fc.nat(12), fc.nat(12), fc.integer({ min: 1, max: 2 ** 31 - 1 })), {
        minLength: 1,
        maxLength: 80,
      }),
      async (lines) => {
        const sums = new Map();
        for (const [from, to, bytes] of lines.toSorted((a, b) => a[0] - b[0] || a[1] - b[1])) {
          sums.set(`${from}>${to}`, (sums.get(`${from}>${to}`) ?? 0) + bytes);
        }
        const trace = await read(lines.map((line) => line.join(' ')).join('\n'));
        expect(listTotals(trace)).toEqual({ p2p: [...sums].map(([pair, bytes]) => `${pair} 0x ${bytes}B`) });
        expect(trace.rankCount).toBe(1 + Math.max(...lines.flatMap((line) => line.slice(0, 2))));
      },
    ),
    { seed: 1, numRuns: 40 },
  ));

test.each([
  ['plain', PLAIN],
  ['BOM, CRLF, blanks and comments', '\ufeff# a run\r\n\r\n 2\t0  300 3 # big\r\n0 1 100 1\r\n'],
  ['a long comment', `${'# so\n'.repeat(900)}${PLAIN}`],
  ['commas', '2,0,300,3\n0, 1, 100, 1'],
  ['a spreadsheet', '"Source";"Target";"Bytes";"Messages";\n"2";"0";"3E+02";"3";\n;;;;\n0;1;100.0;1;\n'],
  ['NumPy', '2.0e+00 0.0e+00 3.0e+02 3.0e+00\n0.0 1.0 100.0 1.0\n'],
  ['a title', 'Run 7\nfrom,to,bytes,msgs\n2,0,300,3\n0,1,100,1\n'],
  ['columns in another order', 'dst,src,count,note,bytes\n0,2,3,x,300\n1,0,1,7,100\n'],
])('%s', async (_, text) => {
  const trace = await read(text);
  expect(trace).toMatchObject({ format: 'matrix', timeAxis: 'none', rankCount: 3, diagnostics: [] });
  expect(listTotals(trace)).toEqual({ p2p: ['0>1 1x 100B', '2>0 3x 300B'] });
});

test('a line that is no entry is dropped with a warning, and so is 1,024 between commas', async () => {
  const trace = await read(`${'0,1,5\n'.repeat(30)}1,0,1,024\n1,0,-3\n`);
  expect([listTotals(trace), listFaults(trace)]).toEqual([{ p2p: ['0>1 0x 150B'] }, { 'bad-line': 2 }]);
  expect(trace.diagnostics[0].first.line).toBe(31);
});

test('ranks that count from 1 are pointed out', async () => {
  expect(listFaults(await read('1 2 5\n'))).toEqual({ 'no-rank-zero': 1 });
});

test.each([
  ['year,month,sales\n2024,1,17\n', 'not a trace'],
  ['0.5 1.5 2.5\n', 'not a trace'],
  ['src;dst;bytes\n0;1;4.096\n', 'no line has plain numbers'],
  ['1 2\n3 4\n', 'not a trace'],
  ['1,2,3,4,5\n6,7,8,9,10\n', 'not a trace'],
  ['%%MatrixMarket matrix coordinate integer general\n2 2 1\n1 2 5\n', 'not a trace'],
  ['0 10 20\n10 0 5\n20 5 0\n', 'a row and a column for each rank'],
  ['0 1 5\n0 999999999999 5\n', 'Line 2 of m.txt has rank 999999999999'],
])('%j is refused', (text, message) => expect(read(text)).rejects.toThrow(message));

test('beside a trace, columns of numbers are no run', async () => {
  const files = { 'a.txt': PLAIN, 'b.trace': new PajeWriter().smpiPreamble(1).join('\n') };
  expect((await readTrace(files)).format).toBe('paje');
});
