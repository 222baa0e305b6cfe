import fc from 'fast-check';
import { expect, test } from 'vitest';
import { runToEnd } from '../../../model/task';
import { NONE } from '../../../model/trace';
import { makeTrace } from '../../../testing/makeTrace';
import { findEvents } from '../findEvents';
import { fieldTerm, filterTerm } from '../results';

const number = (name, more) => ({ name, type: 'number', ...more });
const text = (name) => ({ name, type: 'text' });
const CLASSES = {
  'sched:sched_switch': [
    text('comm'),
    number('state', {
      labels: [
        [0, 0, 'RUNNING'],
        [1, 2, 'SLEEPING'],
      ],
    }),
  ],
  syscall_exit_open: [number('ret'), text('filename'), number('mode', { base: 8 })],
  kmem_alloc: [number('ptr', { base: 16, wraps: true }), text('hash'), number('load')],
  irq: [text('name'), number('tid')],
};
const KERNEL_ADDRESS = Number(0xffff888012345678n - 2n ** 64n);

/** An event's time is its place here. */
const EVENTS = [
  ['sched:sched_switch', 'Web Content', 0],
  ['sched:sched_switch', 'a*b', 2],
  ['sched:sched_switch', undefined, 64],
  ['syscall_exit_open', -2, '/etc/ld.so.cache', 0o644],
  ['syscall_exit_open', 3, '/tmp/say "hi\\"', undefined],
  ['kmem_alloc', KERNEL_ADDRESS, '18446744073709551557', 0.1],
  ['kmem_alloc', 0x1000, '0xff', 0.3],
  ['irq', 'eth0', 12],
];

function traceOf(classes, events) {
  return makeTrace(2, ({ sink, lane }) => {
    events.forEach(([name, ...values], ns) => {
      const fields = classes[name];
      const stored = values.map((value, i) =>
        fields[i].type === 'text' ? (value === undefined ? NONE : sink.defineText(value)) : (value ?? Number.NaN),
      );
      lane(ns % 2).read(ns, sink.defineReading({ event: { name, fields } }), Float64Array.from(stored), stored.length);
    });
  });
}

const trace = traceOf(CLASSES, EVENTS);
const find = (filter, of = trace) => runToEnd(findEvents(of, { scope: {}, filter, from: 0, count: 99 })).events;
const passing = (filter, of = trace) => find(filter, of).map(({ timeNs }) => timeNs);

test.each([
  ['  ', [0, 1, 2, 3, 4, 5, 6, 7]],
  ['OPEN /etc', [3]],
  ['"web content"', [0]],
  ['sleep', [1]],
  ['12', [7]],
  ['-2', [3]],
  ['sched:sched_switch', [0, 1, 2]],
  ['name:sys*', [3, 4]],
  ['name:*alloc,irq', [5, 6, 7]],
  ['name:exit', [3, 4]],
  ['name=exit', []],
  ['name!=s*', [5, 6, 7]],
  ['.name=eth0 .tid=12', [7]],
  ['tid=12', []],
  ['ret < 0', [3]],
  ['ret==-2', [3]],
  ['ret!=3', [3]],
  ['-ret=3', [0, 1, 2, 3, 5, 6, 7]],
  ['mode=*', [3]],
  ['mode=0o644', [3]],
  ['load>0.1', [6]],
  ['load<=0.3 load>=.1', [5, 6]],
  ['state=sleeping', [1]],
  ['state!=RUNNING', [1, 2]],
  ['ptr=0xffff888012345678', [5]],
  ['ptr=0xffff888012345679', []],
  ['ptr>0x1000', [5]],
  ['ptr<0xffff888012345678', [6]],
  ['hash=255', [6]],
  ['hash>18446744073709551556', [5]],
  ['hash>18446744073709551557', []],
  ['comm="a*b"', [1]],
  ['comm="*"', []],
  ['comm=w*c*t', [0]],
  ['filename:.so.', [3]],
  ['time>=2ns time<4ns', [2, 3]],
  ['lane="rank 1"', [1, 3, 5, 7]],
  ['irq or open ret>0', [4, 7]],
  ['(irq || open) and not ret>0', [3, 7]],
  ['!(sched or kmem)&&!irq', [3, 4]],
  ['order', []],
])('%s', (filter, expected) => expect(passing(filter)).toEqual(expected));

test.each([
  ['ret=', 'A value is missing after “ret=”.'],
  ['=3', 'A word or a comparison is missing before “=3”.'],
  ['irq or', 'missing after “irq or”'],
  ['or irq', 'missing before “or irq”'],
  ['(irq', 'A “(” is never closed.'],
  ['irq)', 'A “)” closes nothing.'],
  ['comm="Web', 'A quote is never closed.'],
  ['file=x', 'No event has a field “file”. Some have filename.'],
  ['ret>big', '> compares numbers, and “big” is none.'],
  ['state=zombie', 'neither that nor one of its labels'],
  ['cpu=first', 'cpu is a number'],
  ['time>5', '“5” is no time'],
  ['('.repeat(100), 'may nest 50 deep'],
  ['x'.repeat(30_000), '20,000 characters'],
])('bad filter %#', (filter, message) => expect(() => find(filter)).toThrow(message));

test('fields show in their base and with their labels, and absent ones not at all', () => {
  expect(find('').map(({ fields }) => fields.map(({ value }) => value).join(' '))).toEqual([
    'Web Content RUNNING (0)',
    'a*b SLEEPING (2)',
    '64',
    '-2 /etc/ld.so.cache 0o644',
    '3 /tmp/say "hi\\"',
    '0xffff888012345678 18446744073709551557 0.1',
    '0x1000 0xff 0.3',
    'eth0 12',
  ]);
});

test('the term made from what an event shows finds that event alone', () => {
  for (const { timeNs, fields } of find('')) {
    for (const field of fields) expect(passing(fieldTerm(field))).toEqual([timeNs]);
  }
  const odd = fc.string({ unit: fc.constantFrom(...'ab."\\*,:=<()|&-! ', 'or', 'name') });
  const findsItself = (name, key, value) => {
    const own = traceOf({ [name]: [text(key)], other: [text(key)] }, [
      [name, value],
      ['other', 'else'],
    ]);
    expect([passing(filterTerm('name', name), own), passing(fieldTerm({ name: key, value }), own)]).toEqual([[0], [0]]);
  };
  fc.assert(fc.property(odd, odd, odd, findsItself), { seed: 1 });
});

test('any text is a filter or gets a sentence', () => {
  const pieces = ['ret', 'name', 'time', 'state', 'tid', '0x', '1', 'or', 'not', ...' "\\*,:=<>()|&-!.'];
  const isHandled = (filter) => {
    try {
      find(filter);
    } catch (error) {
      expect([error.constructor, error.message.at(-1)]).toEqual([Error, '.']);
    }
  };
  fc.assert(fc.property(fc.string({ unit: fc.constantFrom(...pieces) }), isHandled), { seed: 1, numRuns: 3000 });
});
