/** Random runs whose ranks have threads, messages and collectives, as the files of Paraver and of OTF2. */
import fc from 'fast-check';
import { arbitraryLane } from './arbitraryRun';
import type { Files } from './openHere';
import { otf2Archive } from './otf2/archive';
import { BCAST } from './otf2/eventFile';
import { eventLine, headerLines, messageLine, pcfText, stateLine } from './paraver';

const RANKS = 4;
/** The last is a second thread of rank 0. */
const LANES = RANKS + 1;
const START_NS = 1000;

/** Nothing makes these agree, so some sends meet no receive, and some collectives have two roots or none. */
const action = fc.record({
  kind: fc.constantFrom('send', 'send', 'receive', 'receive', 'cancel', 'get', 'collective'),
  peer: fc.nat(RANKS - 1),
  tag: fc.nat(1),
});

const arbitraryJob = fc.array(
  fc.record({ lane: arbitraryLane(0, 30), actions: fc.array(action, { minLength: 1, maxLength: 9 }) }),
  { minLength: LANES, maxLength: LANES },
);

type Job = typeof arbitraryJob extends fc.Arbitrary<infer Value> ? Value : never;

const namesOf = (job: Job): string[] => [...new Set(job.flatMap(({ lane }) => lane.calls.map(({ name }) => name)))];

function asParaver(job: Job): Files {
  const names = namesOf(job);
  const threadOf = (lane: number) => ({ task: (lane % RANKS) + 1, thread: lane < RANKS ? 1 : 2 });
  const lines: [ns: number, line: string][] = [];
  for (const [index, { lane, actions }] of job.entries()) {
    const thread = threadOf(index);
    for (const [i, { kind, ns: sinceNs, span }] of lane.records.entries()) {
      const ns = START_NS + index + sinceNs;
      const value = kind === 'enter' ? names.indexOf(span.name) + 1 : 0;
      if (kind === 'state') lines.push([ns, stateLine(thread, ns, ns + span.endNs - span.startNs, 1)]);
      else lines.push([ns, eventLine(thread, ns, [60000019, value, 42000050, i, 70000001, value])]);
      const { kind: act, peer, tag } = actions[i % actions.length];
      if (act === 'collective') {
        lines.push([ns, eventLine(thread, ns, [50000002, 7, 50100003, tag, 50100004, 1])]);
        lines.push([ns + 1, eventLine(thread, ns + 1, [50000002, 0])]);
      } else if (act === 'send') {
        const times = { logicalSend: ns, physicalSend: ns, logicalReceive: ns + 1, physicalReceive: ns + 9 };
        lines.push([ns + 9, messageLine({ from: thread, to: threadOf(peer + tag), ...times, bytes: i, tag })]);
      } else if (act === 'cancel') lines.push([ns, 'not a record']);
    }
  }
  const tasks = Array.from({ length: RANKS }, (_, rank) => ({ threads: rank === 0 ? 2 : 1, node: 1 }));
  const header = headerLines({ endNs: 1, cpusOfNodes: [LANES], tasks, communicators: [[1, 2, 3, 4]] });
  const values = Object.fromEntries(names.map((name, i) => [i + 1, name]));
  return {
    'run.prv': [...header, ...lines.sort(([a], [b]) => a - b).map(([, line]) => line)].join('\n'),
    'run.pcf': pcfText({ 1: 'Running' }, [{ types: { 60000019: 'User function' }, values }]),
  };
}

function asOtf2(job: Job): Files {
  const regions = namesOf(job);
  const locations = job.map((_, lane) => ({ rank: lane % RANKS }));
  return otf2Archive({ chunkBytes: 160, regions, locations, windows: [0] }, (events, index) => {
    const { lane, actions } = job[index];
    for (const [i, { kind, ns: sinceNs, span }] of lane.records.entries()) {
      const ns = START_NS + index + sinceNs;
      if (kind !== 'state') events[kind](ns, regions.indexOf(span.name));
      const { kind: act, peer, tag } = actions[i % actions.length];
      if (act === 'send') events.send(ns, { peer, tag, bytes: i }, i);
      else if (act === 'receive') events.receive(ns, { peer, tag });
      else if (act === 'cancel') events.cancel(ns, i - 1);
      else if (act === 'get') events.get(ns, { target: peer });
      else events.collective(ns, ns, { operation: BCAST, root: peer });
    }
  });
}

export const arbitraryParaverJob: fc.Arbitrary<Files> = arbitraryJob.map(asParaver);
export const arbitraryOtf2Job: fc.Arbitrary<Files> = arbitraryJob.map(asOtf2);
