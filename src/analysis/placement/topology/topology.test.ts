import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { fixturePath } from '../../../testing/fixtures';
import { evenMachine } from '../machine';
import { topologyOfXml } from './hwlocXml';
import { coreCount, type Level, type Shape, simplified, writeShapes } from './shape';
import { readTopologyText } from './text';
import { describeTopology, expand } from './topology';

const understood = (text: string) => writeShapes(readTopologyText(text));
const xml = (name: string) => readFileSync(fixturePath(`hwloc/${name}`), 'utf8');

describe('a topology as text', () => {
  test.each([
    ['8', 'node:1 core:8'],
    ['4x8', 'node:4 core:8'],
    [' 4 X 2 × 8\r\n', 'node:4 package:2 core:8'],
    ['4x1x8', 'node:4 package:1 core:8'],
    ['3x2x4x2x8', 'switch:3 switch:2 node:4 package:2 core:8'],
    ['package:2 numa:2 l3:1 core:4 pu:2', 'node:1 package:2 numa:2 core:4'],
    ['Package:2 L3Cache:2(size=16777216) [NUMANode(memory=1073741824)] Core:4 PU:2', 'node:1 package:2 l3:2 core:4'],
    ['pack:2 L2:8 L1d:1 core:1 pu:2', 'node:1 package:2 core:8'],
    ['socket:2 pu:4', 'node:1 package:2 core:4'],
    ['2x4x package:2 core:8', 'switch:2 node:4 package:2 core:8'],
    ['2xnode:4 core:8', 'switch:2 node:4 core:8'],
    ['4x package:1 core:5 + package:1 core:4', 'node:4 (package:1 core:5 + package:1 core:4)'],
    ['package:1 core:3 + package:1 core:1', 'node:1 (package:1 core:3 + package:1 core:1)'],
    ['node:3 core:8 + node:1 core:4', 'node:3 core:8 + node:1 core:4'],
    // These three are what `lstopo -i` makes of them.
    ['2 4 2', 'node:1 package:2 numa:4 core:2'],
    ['2 [numa] 4 2', 'node:1 package:2 core:4'],
    ['3x2 2 4 2', 'node:3 package:2 numa:2 core:4'],
  ])('%j is %s', (text, shapes) => expect(understood(text)).toBe(shapes));

  test.each([
    ['', /ends where a level should come/],
    ['4x', /ends where a level should come/],
    ['4x0x8', /count of 0/],
    ['4x2.5', /"2.5" is not a level/],
    ['-4x2', /is not a level/],
    ['blade:2 core:4', /no level "blade"/],
    ['package:2', /holds no cores/],
    ['package:2 node:2 core:4', /package cannot be outside a node/],
    ['node:2 package:2 node:2 core:4', /NUMA node is numa/],
    ['core:2 package:2 core:2', /package cannot be inside core/],
    ['node:2 (core:4', /not closed/],
    ['node:2 core:4)', /"\)" is out of place/],
    ['1000x1000x1000', /more than 262,144 cores/],
    ['9'.repeat(400), /more than 262,144 cores/],
    [`${'1x'.repeat(30)}2`, /more than 24 levels/],
    [`${'group:1 '.repeat(9000)}core:1`, /more than 24 levels/],
    ['('.repeat(90_000), /more than 24 levels/],
    ['['.repeat(100_001), /more than 100,000 characters/],
  ])('refusal %#', (text, message) => expect(() => readTopologyText(text)).toThrow(message));

  test('counts alone give the even tree', () => {
    const topology = expand(readTopologyText('2x3x2x4'));
    expect(topology).toMatchObject(evenMachine([2, 3, 2, 4]));
    expect(describeTopology(topology)).toBe('2 switches, 6 nodes, 12 packages, 48 cores');
    expect([...topology.nodes].map((node) => topology.firstCore[node])).toEqual([0, 8, 16, 24, 32, 40]);
  });

  test('any machine comes back from its text, with all its cores', () => {
    const forest = ([level, ...lower]: Level[]): fc.Arbitrary<Shape[]> => {
      const holds = lower.length > 0 ? forest(lower) : fc.constant([]);
      const shape = fc.record({ level: fc.constant(level), count: fc.integer({ min: 1, max: 3 }), holds });
      return fc.array(shape, { minLength: 1, maxLength: 2 });
    };
    const property = fc.property(forest(['switch', 'node', 'package', 'l3', 'core']), (shapes) => {
      const read = readTopologyText(writeShapes(shapes));
      expect(read).toEqual(simplified(shapes));
      expect(expand(read).leaves).toHaveLength(coreCount(shapes));
      expect(expand(read).nodes).toHaveLength(expand(shapes).nodes.length);
    });
    fc.assert(property, { seed: 1, numRuns: 200 });
  });
});

describe('hwloc XML', () => {
  test.each([
    ['numa-v2.xml', 'package:2 numa:2 l3:2 core:2', 16],
    ['numa-v1.xml', 'package:2 numa:2 l3:2 core:2', 16],
    ['uneven.xml', 'package:1 core:5 + package:1 core:4', 9],
  ])('%s', async (name, text, cores) => {
    expect(await topologyOfXml(xml(name))).toEqual({ text, cores });
    expect(await topologyOfXml(`\ufeff\n${xml(name).replaceAll('\n', '\r\n')}`)).toEqual({ text, cores });
  });

  test('leaves out devices and memory', async () => {
    const core = '<object type="L2Cache"><object type="Core"><object type="PU"/><object type="PU"/></object></object>';
    const bridge = '<object type="Bridge"><object type="PCIDev"><object type="OSDev"/></object></object>';
    const machine = `<object type="Machine"><object type="NUMANode"/>${core}${bridge}${core}</object>`;
    expect(await topologyOfXml(`<topology version="2.0">${machine}</topology>`)).toEqual({ text: 'core:2', cores: 2 });
  });

  const nest = (depth: number) =>
    `<topology>${'<object type="Group">'.repeat(depth)}<object type="Core"/>${'</object>'.repeat(depth)}</topology>`;

  test.each([
    ['cut short', xml('uneven.xml').slice(0, 2000), /not well-formed/],
    ['of something else', '<svg><g/></svg>', /describes no cores/],
    ['too deep', nest(40), /more than 24 levels/],
    ['far too deep', nest(50_000), /more than 24 levels/],
    ['too large', ' '.repeat(16_000_001), /larger than 16 MB/],
  ])('refuses a file that is %s', (_, text, message) => expect(topologyOfXml(text)).rejects.toThrow(message));
});
