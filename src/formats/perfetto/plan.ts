import { Cursor } from '../../io/cursor';
import { narrow } from '../../io/ranges';
import type { Source } from '../../io/source';
import { splitPath } from '../../io/text';
import type { FaultLog } from '../../model/diagnostics';
import type { Layout } from '../../model/sink';
import type { SliceRules } from '../../model/sliceSink';
import type { Plan } from '../reader';
import type { PerfettoContext, PerfettoLabel } from './context';
import { namedTasks, placeTracks, planLanes } from './places';
import { type Block, Survey } from './survey';

/** Neighbouring blocks of about `weight` as one. Each sequence starts as the first of them finds it. */
function* joined(blocks: Block[], weight: number): Iterable<Block> {
  let part: Block | undefined;
  for (const block of blocks) {
    if (part && (part.weight >= weight || part.end !== block.offset)) {
      yield part;
      part = undefined;
    }
    part ??= { ...block, start: { ...block.start, sequences: new Map() }, weight: 0 };
    part.end = block.end;
    part.weight += block.weight;
    const { sequences } = part.start;
    for (const [key, sequence] of block.start.sequences) if (!sequences.has(key)) sequences.set(key, sequence);
  }
  if (part) yield part;
}

export async function plan(source: Source, faults: FaultLog): Promise<Plan<PerfettoContext, PerfettoLabel>> {
  const file = splitPath(source.path).name;
  const survey = new Survey();
  await survey.run(source.stream(), file, faults);
  const { blocks, hostOfMachine, architectures, instantNames, size, hasKernelEvents: isSystem } = survey;
  const clocks = survey.clocks.finish(hostOfMachine.size);
  const places = placeTracks(survey);
  const tasks = namedTasks(survey);
  const hosts = [...hostOfMachine.keys()].map((machine) => (machine === 0 ? 'Linux' : `Machine ${machine >>> 0}`));
  const slices: SliceRules = {
    arrange(keys) {
      const lanes = planLanes(places.owners, tasks, hosts);
      const laneOfKey = new Map(lanes.map(({ key }, lane) => [key, lane]));
      return { lanes, laneOfKey: keys.map((key) => laneOfKey.get(key) as number) };
    },
  };
  const layout: Layout = {
    format: 'perfetto',
    title: file,
    baseNs: clocks.baseNs,
    cpuCount: 0,
    lanes: [],
    communicators: [],
    order: 'unsorted',
    openSpansEnd: 'trace',
    slices,
    ...(isSystem && { hosts }),
  };
  const interned = survey.texts.all;
  const trackKeys = survey.tracks.keys;
  return {
    layout,
    context: {
      file,
      isSystem,
      hasCompressed: survey.hasCompressed,
      clocks,
      interned,
      trackKeys,
      hostOfMachine,
      architectures,
      instantNames,
      ...places,
    },
    storedBytes: source.storedSize,
    async *parts(partBytes) {
      const { slices } = source;
      let cursor: Cursor | undefined;
      for (const { offset, end, start } of joined(blocks, partBytes)) {
        if (!slices) cursor ??= new Cursor(source.stream());
        const content = slices
          ? narrow(slices, offset, end - offset).extent
          : await (cursor as Cursor).copy(offset, end - offset);
        const piece = { offset, content, storedBytes: (source.storedSize * (end - offset)) / size };
        yield { piece, label: { offset, start, ...(isSystem && offset === blocks[0].offset && { tasks }) } };
      }
    },
  };
}
