import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { runToEnd } from '../../model/task';
import type { Trace } from '../../model/trace';
import { IN_BLOCKS, pairedMonitorFile, pairedRun, ROUND_ROBIN } from '../../testing/misplacedRun';
import { readTrace } from '../../testing/openHere';
import { readHosts } from './hosts';
import { launcherFile } from './launchers';
import { PLACEMENT_METHODS } from './machine';
import { bytesByLevel } from './mapping/cost';
import { nearCurrent } from './nearCurrent';
import { type PlacementRequest, placement } from './placement';
import { describeGain, placementNotes } from './placementResult';
import { readTopologyText } from './topology/text';
import { expand } from './topology/topology';

const place = (trace: Trace, request: Partial<PlacementRequest> = {}) =>
  runToEnd(placement(trace, { traffic: { scope: {} }, method: 'multilevel', ...request }));
const monitored = (...given: Parameters<typeof pairedMonitorFile>) => readTrace({ run: pairedMonitorFile(...given) });
const linesOf = ({ text }: { text: string }) => text.trimEnd().split('\n');

const scattered = pairedRun({ hosts: ROUND_ROBIN });

describe('placement', () => {
  test.each(PLACEMENT_METHODS)("%s brings pairs together on the trace's own nodes", (method) => {
    const placed = place(scattered, { method });
    expect(placed).toMatchObject({
      bytes: 8e6,
      gain: 0.5,
      before: { hopBytes: 32e6, networkBytes: 8e6, coreOfRank: Int32Array.of(0, 4, 1, 5, 2, 6, 3, 7) },
      after: { hopBytes: 16e6, networkBytes: 0 },
      levels: [
        { label: 'Between nodes', beforeBytes: 8e6, afterBytes: 0 },
        { label: 'Between cores', beforeBytes: 0, afterBytes: 8e6 },
      ],
    });
    expect(describeGain(placed).title).toBe('50% fewer hop-bytes');
    expect(placementNotes(placed)).toEqual([expect.stringContaining('not a measured speed-up')]);
  });

  test('leaves a good placement as it is, and says so', () => {
    const placed = place(pairedRun({ hosts: IN_BLOCKS }));
    expect(placed.after).toEqual(placed.before);
    expect(describeGain(placed).title).toBe('Nothing to gain');
  });

  test('weighs messages alike if they have no sizes', () => {
    const placed = place(pairedRun({ hosts: ROUND_ROBIN, bytes: 0 }));
    expect(placed).toMatchObject({ weight: 'messages', bytes: 80, after: { hopBytes: 160, networkBytes: 0 } });
    expect(describeGain(placed)).toEqual({
      title: '50% fewer message hops',
      text: expect.stringContaining('from 80 messages to 0 messages'),
    });
    expect(placementNotes(placed)[0]).toContain('no sizes');
  });

  test('follows the scope and the kinds', () => {
    expect(place(scattered, { traffic: { scope: { ranges: [{ startNs: 0, endNs: 2e6 }] } } }).bytes).toBe(1.6e6);
    const silent = place(scattered, { traffic: { scope: {}, kinds: ['collective'] } });
    expect(describeGain(silent).text).toMatch(/No rank sends/);
  });

  test('starts from the recorded nodes on a machine that has as many, and else from rank order', () => {
    expect(place(scattered, { topology: '2x2x4' }).seating).toMatchObject({
      isRecorded: true,
      assumesCores: true,
      names: ['a', 'b'],
      current: Int32Array.of(0, 8, 1, 9, 2, 10, 3, 11),
    });
    expect(place(scattered, { topology: '4x2' }).seating).toMatchObject({
      isRecorded: false,
      names: undefined,
      current: Int32Array.of(0, 1, 2, 3, 4, 5, 6, 7),
    });
  });

  test('names each level that divides', () => {
    const { levels } = place(scattered, { topology: '2x2x2x1x2' });
    expect(levels.map(({ label }) => label)).toEqual([
      'Between switches, tier 2',
      'Between switches, tier 1',
      'Between nodes of a switch',
      'Between cores',
    ]);
  });

  test('says how much of the traffic is a model', async () => {
    const run = pairedMonitorFile(ROUND_ROBIN).replace('E\t0\t1\t1000000', 'M\t0\t1\t3000000');
    expect(placementNotes(place(await readTrace({ run })))).toContainEqual(expect.stringMatching(/^30% .* modelled/));
  });

  test('refuses a machine that is too small, or none', async () => {
    expect(() => place(scattered, { topology: 'package:1 core:3' })).toThrow(/3 cores, too few for 8 ranks.* 3x/);
    expect(() => place(scattered, { topology: '3x2' })).toThrow(/It takes 4 such nodes/);
    const matrix = await readTrace({ 'matrix.txt': '0 1 5\n1 2 7\n' });
    expect(() => place(matrix)).toThrow(/does not say which nodes/);
  });
});

describe('keeping near the current placement', () => {
  const machine = (text: string) => expand(readTopologyText(text));

  test('undoes trades between equal parts, and leaves the last nodes spare', () => {
    const current = Int32Array.of(0, 1, 2, 3, 4, 5, 6, 7);
    expect(nearCurrent(machine('4x2x2'), Int32Array.of(15, 14, 12, 13, 2, 3, 1, 0), current)).toEqual(current);
    expect(nearCurrent(machine('4x2'), Int32Array.of(6, 7), Int32Array.of(4, 6))).toEqual(Int32Array.of(0, 1));
  });

  test('changes the traffic of no level', () => {
    const topology = machine('switch:2 (node:2 (package:2 core:2 + package:1 core:3) + node:1 core:4) + node:2 core:2');
    const cores = [...topology.leaves.keys()];
    const seats = (ranks: number) =>
      fc.shuffledSubarray(cores, { minLength: ranks, maxLength: ranks }).map((some) => Int32Array.from(some));
    const cases = fc.integer({ min: 2, max: cores.length }).chain((ranks) => fc.tuple(seats(ranks), seats(ranks)));
    const property = fc.property(cases, ([found, current]) => {
      const ranks = found.length;
      const source = Int32Array.from({ length: ranks * ranks }, (_, i) => Math.floor(i / ranks));
      const demand = {
        ranks,
        source,
        target: source.map((_, i) => i % ranks),
        bytes: Float64Array.from(source.keys()),
      };
      const near = nearCurrent(topology, found, current);
      expect(new Set(near).size).toBe(ranks);
      expect(bytesByLevel(topology, demand, near)).toEqual(bytesByLevel(topology, demand, found));
    });
    fc.assert(property, { seed: 1, numRuns: 200 });
  });
});

describe("launchers' files", () => {
  const blocks = pairedRun({ hosts: IN_BLOCKS });

  test('the three formats say the same', () => {
    const placed = place(scattered);
    const cray = linesOf(launcherFile(placed, 'cray')).map((line) => line.split(',').map(Number));
    const seats = cray.flatMap((ranks, node) => ranks.map((rank, slot) => ({ rank, slot, host: 'ab'[node] })));
    seats.sort((a, b) => a.rank - b.rank);
    expect(seats.map(({ host }, rank) => host === seats[rank ^ 1].host)).not.toContain(false);
    expect(linesOf(launcherFile(placed, 'slurm'))).toEqual(seats.map(({ host }) => host));
    expect(linesOf(launcherFile(placed, 'rankfile'))).toEqual(
      seats.map(({ rank, host, slot }) => `rank ${rank}=${host} slot=${slot}`),
    );
  });

  test('hosts are the given ones, relative ones, or this machine', () => {
    const last = (topology: string, hosts?: string[]) =>
      linesOf(launcherFile(place(blocks, { topology }), 'rankfile', { hosts })).at(-1);
    expect(last('2x4', ['x', 'y', 'z'])).toBe('rank 7=y slot=3');
    expect(last('4x2')).toBe('rank 7=+n3 slot=1');
    expect(last('8')).toBe('rank 7=localhost slot=7');
    expect(() => last('4x2', ['x'])).toThrow('names 1 host, and the placement needs 4');
    expect(() => launcherFile(place(blocks, { topology: '4x2' }), 'slurm')).toThrow(/needs the names/);
  });

  test.each(['Node 1', 'a\nrank 9=b', '-o', '$(x)', 'a#b', '+n5', ''])('a node named %j is not written', (name) => {
    const placed = place(pairedRun({ hosts: [name, name, 'b', 'b'] }));
    expect(launcherFile(placed, 'rankfile').text).toMatch(/^(rank \d=\+n[01] slot=[01]\n){4}$/);
    expect(() => launcherFile(placed, 'slurm')).toThrow(/needs the names/);
  });

  test('the command quotes the path', () => {
    const { command } = launcherFile(place(blocks), 'rankfile', { path: "it's here" });
    expect(command).toBe("mpirun -np 8 --rankfile 'it'\\''s here' ./program");
  });

  test('ranks keep the cores that the run had', async () => {
    const slots = (trace: Trace) =>
      linesOf(launcherFile(place(trace), 'rankfile')).map((line) => line.split('slot=')[1]);
    const hosts = ['a', 'a', 'a', 'a'];
    expect(slots(await monitored(hosts, 16, (rank) => [8, 0, 9, 1][rank]))).toEqual(['8', '0', '9', '1']);
    expect(slots(await monitored(hosts, 8))).toEqual(['0-1', '2-3', '4-5', '6-7']);
    expect(slots(await monitored(hosts, 2))).toEqual(['0', '1', '0', '1']);
    expect(slots(pairedRun({ hosts, threads: 3 }))).toEqual(['0-2', '3-5', '6-8', '9-11']);
    expect(launcherFile(place(await monitored(hosts, 2)), 'rankfile').command).toContain('--oversubscribe');
  });

  test('a Cray order warns of nodes that a launcher would fill otherwise', () => {
    const of = (hosts: string) => launcherFile(place(pairedRun({ hosts: [...hosts] })), 'cray');
    expect(of('aaaabb').command).toContain('--ntasks-per-node=4');
    expect(of('aabbbb').caveats).toContainEqual(expect.stringContaining('differ in length'));
  });
});

describe('a list of hosts', () => {
  test.each([
    ['a, b c', 'a b c'],
    ['cn[08-10,3],gpu[1-2]-ib', 'cn08 cn09 cn10 cn3 gpu1-ib gpu2-ib'],
    ['r[1-2]n[1-2]', 'r1n1 r1n2 r2n1 r2n2'],
    ['# mine\r\na slots=4 max_slots=8\r\n\r\nb.site:4\r\nb.site\r\n', 'a b.site'],
  ])('%j', (text, hosts) => expect(readHosts(text).join(' ')).toBe(hosts));

  test.each([
    [' ', /empty/],
    ['a;b', /not a host name/],
    ['n[3-1]', /not a host name/],
    ['n[1-', /not a host name/],
    ['n[1-999999999]', /more than 262,144 hosts/],
    ['[1-999][1-999][1-999]', /more than 262,144 hosts/],
  ])('%j is refused', (text, message) => expect(() => readHosts(text)).toThrow(message));
});
