import { describe, expect, test } from 'vitest';
import { BitWriter } from '../../testing/ctf/bitWriter';
import { listEvents } from '../../testing/ctf/listEvents';
import { packetized } from '../../testing/ctf/randomTrace';
import { jsonSequence } from '../../testing/ctf/shapes';
import { listFaults } from '../../testing/listings';
import { readTrace } from '../../testing/openHere';

const PRELUDE = `/* CTF 1.8 */
typealias integer { size = 8; } := u8;
typealias integer { size = 64; } := u64;
trace { major = 1; minor = 8; byte_order = le; };
stream { event.header := struct { u8 id; u8 timestamp; }; };
`;

const open = (metadata, stream) => readTrace({ 'a/metadata': metadata, 'a/stream': Uint8Array.from(stream) });
const event = (members, id = 0) => `event { name = e${id}; id = ${id}; fields := struct { ${members} }; };\n`;
const messages = (trace) => trace.diagnostics.map(({ message }) => message).join('\n');
const u64 = (...values) => values.flatMap((value) => [...new BitWriter().integer(value, 64).finish()]);
const ascii = (text) => [...new TextEncoder().encode(text)];

async function fieldsOf(declarations, payload) {
  const trace = await open(PRELUDE + declarations, [0, 1, ...payload]);
  expect(messages(trace)).toBe('');
  return listEvents(trace)[0].fields;
}

describe('TSDL', () => {
  test('takes the longest alias of several words, and scopes names', async () => {
    const declarations = `
      typealias integer { size = 16; byte_order = network; } := unsigned long;
      typealias integer { size = 0x18; signed = TRUE; } := unsigned long long;
      typedef u8 pair[2], single;
      struct u8 { single in; };
      callsite { name = "e0"; line = 010; }; // struct hidden {
      ${event(`unsigned long a, b; const unsigned long long c; pair d; struct u8 e;
        struct { typealias u64 := single; single x; } f; single g;`)}`;
    expect(await fieldsOf(declarations, [1, 0, 0, 2, 255, 255, 255, 4, 5, 6, ...u64(7), 8])).toEqual({
      a: '256',
      b: '2',
      c: '-1',
      d: '[4, 5]',
      'e.in': '6',
      'f.x': '7',
      g: '8',
    });
  });

  test('numbers labels, keeps values that have none, and shows bases', async () => {
    const declarations = `typealias integer { size = 8; signed = 1; } := int;
      ${event(`enum { A, "B\\x21\\"" = 5 ... 7, C, D = -2, } e; integer { size = 8; base = x; } h;
        enum : u64 { HIGH = 1 ... 0xffffffffffffffffULL } w;`)}`;
    const trace = await open(PRELUDE + declarations, [0, 1, 3, 255, ...u64(-2)]);
    const [offset, e, h, w] = trace.eventClasses[0].fields;
    expect(offset).toEqual({ name: 'offset', type: 'number', role: 'position' });
    expect(e.labels).toEqual([
      [0, 0, 'A'],
      [5, 7, 'B!"'],
      [8, 8, 'C'],
      [-2, -2, 'D'],
    ]);
    expect(h.base).toBe(16);
    expect(w).toMatchObject({
      wraps: true,
      labels: [
        [1, 2 ** 63, 'HIGH'],
        [-(2 ** 63), -1, 'HIGH'],
      ],
    });
    expect(listEvents(trace)[0].fields).toEqual({ e: '3', h: '255', w: '18446744073709551614' });
  });

  test('drops one underscore, and matches tags and lengths with one more or less', async () => {
    const declarations = `variant address { u8 _ipv4; u64 ipv6; };
      ${event('u8 __n; u8 _list[_n]; enum : u8 { ipv4, _ipv6 } _kind; variant address <kind> _to;')}`;
    expect(await fieldsOf(declarations, [1, 9, 1, ...u64(6)])).toEqual({
      _n: '1',
      list: '[9]',
      kind: '1',
      'to.ipv6': '6',
    });
  });

  test('follows references to enclosing structures, earlier scopes and the environment', async () => {
    const declarations = `env { two = 2; };
      event { name = e; context := struct { u8 n; u8 m; }; fields := struct {
        u8 n; struct { u8 k; u8 a[n]; } s; u8 b[event.context.n]; u8 c[m]; u8 d[s.k]; u8 e[env.two];
        u8 f[stream.event.header.id]; u8 g[event.fields.s.k][2];
      }; };`;
    expect(await fieldsOf(declarations, [2, 1, 0, 1, 10, 11, 12, 13, 14, 15, 16, 17])).toEqual({
      'context.n': '2',
      m: '1',
      n: '0',
      's.k': '1',
      's.a': '[]',
      b: '[10, 11]',
      c: '[12]',
      d: '[13]',
      e: '[14, 15]',
      f: '[]',
      g: '[[16, 17]]',
    });
  });

  test('reads the same in packets of either order', async () => {
    const text = PRELUDE + event('string s;').replace('e0', '"é"');
    const stream = Uint8Array.of(0, 1, 65, 0);
    const expected = listEvents(await open(text, stream));
    expect(expected).toMatchObject([{ name: 'é', fields: { s: 'A' } }]);
    for (const metadata of [packetized(text, 1, false), packetized(text, 50, true)])
      expect(listEvents(await open(metadata, stream))).toEqual(expected);
  });

  test('unwraps short times, and applies a clock of any frequency and offset', async () => {
    const times = async (clock) =>
      listEvents(await open(PRELUDE + clock + event(''), [0, 200, 0, 10, 0, 10])).map(({ ns }) => ns);
    expect(await times('')).toEqual([200n, 266n, 266n]);
    expect(await times('clock { name = c; freq = 3; offset_s = 1700000000; offset = -7; };')).toEqual([
      1700000064_333333333n,
      1700000086_333333333n,
      1700000086_333333333n,
    ]);
  });

  test('shows events without a header in order, and says that they have no times', async () => {
    const trace = await open(PRELUDE.replace(/stream.*/, '') + event('u8 n;'), [7, 0, 5]);
    expect(listEvents(trace).map(({ ns, fields }) => `${ns} ${fields.n}`)).toEqual(['0 7', '1 0', '2 5']);
    expect(listFaults(trace)).toEqual({ 'no-times': 1 });
    expect(trace.timeAxis).toBe('logical');
  });

  test('keeps the classes around a damaged one, and before a cut', async () => {
    const trace = await open(
      PRELUDE + event('u8 ;;', 0) + event('u8 a;', 1) + event('u8 b;', 2).slice(0, -9),
      [1, 1, 7],
    );
    expect(listEvents(trace)).toMatchObject([{ name: 'e1', fields: { a: '7' } }]);
    expect(listFaults(trace)).toEqual({ 'metadata-damaged': 2 });
    expect(messages(trace)).toContain('metadata, line 6: a name was expected, not ";"');
  });

  test.each([
    ['', /a\/metadata is empty/],
    [PRELUDE.slice(0, 120), /a\/metadata cannot be read.*line 4: it ends inside a declaration, so it is cut off/],
    [PRELUDE.replace(/stream.*/, ''), /declares no stream and no event/],
    [PRELUDE.replace('u8 id', 'u7 id'), /line 5: the type u7 is not declared/],
    [PRELUDE.replace('size = 8;', 'size = 8; align = 3;'), /alignment of 3 bits/],
    [PRELUDE.replace('u8 id;', 'u8 id[n];'), /header that cannot be read: id depends on n/],
    [`${PRELUDE}clock { freq = 0; };`, /frequency of 0 Hz/],
    [PRELUDE + 'struct {'.repeat(100_000), /nested deeper than the limit/],
  ])('refuses metadata that is of no use (%#)', async (metadata, message) => {
    await expect(open(metadata, [0, 1])).rejects.toThrow(message);
  });
});

describe('fields', () => {
  test('an event with an integer that no float64 holds goes to a sibling class', async () => {
    const members = 'u64 a; integer { size = 64; signed = true; base = 16; } b; u8 c;';
    const trace = await open(PRELUDE + event(members), [
      0,
      1,
      ...u64(-(2n ** 47n), 5),
      1,
      0,
      2,
      ...u64(2n ** 53n + 1n, -255),
      2,
    ]);
    expect(trace.eventClasses.map(({ name, fields }) => `${name} ${fields.map(({ type }) => type)}`)).toEqual([
      'e0 number,number,number,number',
      'e0 number,text,text,number',
    ]);
    expect(listEvents(trace).map(({ fields }) => fields)).toEqual([
      { a: '18446603336221196288', b: '5', c: '1' },
      { a: '9007199254740993', b: '-0xff', c: '2' },
    ]);
  });

  test('long texts and arrays are shortened, and what follows them is still read', async () => {
    const fields = await fieldsOf(event('string s; u8 a[5000]; u8 z;'), [
      ...ascii('x'.repeat(70_000)),
      0,
      ...Array(5000).fill(1),
      9,
    ]);
    expect(fields.s).toBe(`${'x'.repeat(65_536)}…`);
    expect(fields.a).toMatch(/^\[(1, ){500,520}1?…$/);
    expect(fields.z).toBe('9');
  });

  test('any number of empty elements takes no time', async () => {
    expect(await fieldsOf(event('u64 n; struct {} a[n][n]; u8 z;'), [...u64(2n ** 52n), 9])).toMatchObject({
      a: '[[{}, …], …]',
      z: '9',
    });
  });

  const doubling = Array.from({ length: 50 }, (_, i) => `typedef struct { t${i} a; t${i} b; } t${i + 1};`).join('');
  const chain = Array.from({ length: 5000 }, (_, i) => `typedef t${i} t${i + 1}[1];`).join('');

  test.each([
    [event('u64 n; u8 a[n];'), u64(-1), 'stream-cut-off', /of an event dropped/],
    [
      event('integer { size = 8; signed = 1; } n; u8 a[n];'),
      [255],
      'event-damaged',
      /a length or an integer is out of range/,
    ],
    [
      event('enum : u8 { A } t; variant <t> { u8 A; } v;'),
      [1, 1],
      'event-damaged',
      /4 bytes dropped, as a variant has no option/,
    ],
    [event('u8 a[nowhere];'), [1], 'event-damaged', /class e0 is unusable: a depends on nowhere/],
    [`typedef struct {} t0; ${doubling}${event('t50 a;')}`, [1], 'event-damaged', /more than the limit of 4096 fields/],
    [`typedef u8 t0; ${chain}${event('t5000 a;')}`, [1], 'event-damaged', /nested deeper than the limit/],
  ])('an event that cannot be decoded is reported (%#)', async (declarations, payload, code, message) => {
    const trace = await open(PRELUDE + declarations + event('', 1), [1, 0, 0, 1, ...payload]);
    expect(listEvents(trace).map(({ name }) => name)).toEqual(['e1']);
    expect(trace.diagnostics).toMatchObject([{ code, first: { file: 'stream', byte: 2 } }]);
    expect(messages(trace)).toMatch(message);
  });

  test('a packet may have more bits than an int32 counts', async () => {
    const size = 2 + 2 ** 24 + 1;
    const stream = new Uint8Array(17 * size);
    for (let i = 1; i <= 17; i++) stream[i * size - 1] = stream[(i - 1) * size + 1] = i;
    const metadata = PRELUDE + event(`integer { size = 8; encoding = UTF8; } a[${2 ** 24}]; u8 z;`);
    const listed = listEvents(await readTrace({ metadata, stream }));
    expect(listed.map(({ offset, fields }) => [offset / size, Number(fields.z)])).toEqual(
      Array.from({ length: 17 }, (_, i) => [i, i + 1]),
    );
  });
});

describe('CTF 2', () => {
  const fixed = (type, length, more = {}) => ({
    type: `fixed-length-${type}`,
    length,
    'byte-order': 'little-endian',
    ...more,
  });
  const struct = (members) => ({
    type: 'structure',
    'member-classes': Object.entries(members).map(([name, type]) => ({ name, 'field-class': type })),
  });
  const metadataOf = (members, time = fixed('unsigned-integer', 8)) =>
    jsonSequence([
      { type: 'field-class-alias', name: 'byte', 'field-class': fixed('unsigned-integer', 8) },
      { type: 'clock-class', id: 'c', frequency: 1e9, 'offset-from-origin': { cycles: 2n ** 60n + 1n } },
      {
        type: 'data-stream-class',
        'default-clock-class-id': 'c',
        'event-record-header-field-class': struct({
          when: { ...time, roles: ['default-clock-timestamp'] },
          timestamp: 'byte',
        }),
      },
      { type: 'event-record-class', name: 'e', 'payload-field-class': struct(members) },
    ]);
  const first = async (members, payload) => listEvents(await open(metadataOf(members), [1, 2, ...payload]))[0];

  test('goes by roles, keeps underscores and long integers, and may come in packets', async () => {
    const expected = { ns: 2n ** 60n + 2n, name: 'e', fields: { _a: '3' } };
    expect(await first({ _a: 'byte' }, [3])).toMatchObject(expected);
    expect(listEvents(await open(packetized(metadataOf({ _a: 'byte' }), 99, false, 2), [1, 2, 3]))).toMatchObject([
      expected,
    ]);
  });

  test('chooses options by ranges that a float64 cannot tell apart', async () => {
    const option = (name, value) => ({ name, 'selector-field-ranges': [[value, value]], 'field-class': 'byte' });
    const options = [option('even', 2n ** 63n), option('odd', 2n ** 63n + 1n)];
    const v = { type: 'variant', 'selector-field-location': { origin: 'event-record-payload', path: ['t'] }, options };
    expect((await first({ t: fixed('unsigned-integer', 64), v }, [...u64(2n ** 63n + 1n), 5])).fields['v.odd']).toBe(
      '5',
    );
  });

  test('follows locations upwards, through variants and into the header', async () => {
    const blob = (location) => ({ type: 'dynamic-length-blob', 'length-field-location': location });
    const options = [0, 1].map((i) => ({
      'selector-field-ranges': [[i, i]],
      'field-class': struct({ n: fixed('unsigned-integer', 8 << i) }),
    }));
    const members = {
      t: 'byte',
      v: { type: 'variant', 'selector-field-location': { path: ['t'] }, options },
      s: struct({ t: 'byte', a: blob({ path: [null, 't'] }), b: blob({ path: [null, 'v', 'n'] }) }),
      c: blob({ origin: 'event-record-header', path: ['timestamp'] }),
    };
    expect((await first(members, [1, 2, 0, 9, 10, 11, 12, 13, 14])).fields).toMatchObject({
      'v.1.n': '2',
      's.a': '0a',
      's.b': '0b 0c',
      c: '0d 0e',
    });
  });

  test('has booleans, bit maps, wide integers and wide characters', async () => {
    const members = {
      on: fixed('boolean', 8),
      maybe: { type: 'optional', 'selector-field-location': { path: ['on'] }, 'field-class': 'byte' },
      map: fixed('bit-map', 8, { flags: { B: [[1, 1]] } }),
      huge: fixed('unsigned-integer', 72, { alignment: 8 }),
      a: { type: 'null-terminated-string', encoding: 'utf-16be' },
      b: { type: 'static-length-string', length: 8, encoding: 'utf-32le' },
    };
    const trace = await open(metadataOf(members), [
      1,
      2,
      4,
      7,
      2,
      ...u64(1),
      255,
      1,
      0,
      0xd8,
      0x3d,
      0xde,
      0,
      0,
      0,
      0,
      0xf6,
      1,
      0,
      0,
      0,
      0,
      0,
    ]);
    expect(listEvents(trace)[0].fields).toEqual({
      on: '4',
      maybe: '7',
      map: '2',
      huge: '01 00 00 00 00 00 00 00 ff',
      a: 'Ā😀',
      b: '😀',
    });
    expect(trace.eventClasses[0].fields[3]).toMatchObject({ base: 16, labels: [[2, 2, 'B']] });
  });

  test('unwraps a time of variable length by the bits that it has', async () => {
    const trace = await open(metadataOf({}, { type: 'variable-length-unsigned-integer' }), [0x81, 1, 0, 5, 0, 2, 0]);
    expect(listEvents(trace).map(({ ns }) => ns - 2n ** 60n - 1n)).toEqual([129n, 133n, 258n]);
  });

  test.each([
    [metadataOf({}).replace('"version":2', '"version":3'), /it is of CTF 3/],
    [
      metadataOf({}).replace('"version":2', '"version":2,"extensions":{"acme":{"x":1}}'),
      /needs an extension from acme/,
    ],
    [metadataOf({}).slice(0, 100), /fragment 2: it is not whole JSON, so it may be cut off/],
    [metadataOf({}).replace('"name":"byte"', '"name":"other"'), /fragment 4: the alias byte is not declared/],
  ])('refuses metadata that is of no use (%#)', async (metadata, message) => {
    await expect(open(metadata, [0, 1])).rejects.toThrow(message);
  });
});
