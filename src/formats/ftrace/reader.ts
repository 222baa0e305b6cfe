import { readStart, readWhole } from '../../io/pieces';
import type { Source } from '../../io/source';
import { mayBeText, splitPath } from '../../io/text';
import type { FaultLog } from '../../model/diagnostics';
import { cutBytes, cutRecords } from '../linux/cutRecords';
import { countNewlines, decode, hasAt, NEWLINE } from '../linux/scan';
import { isSymbolListing, symbolNamer } from '../linux/symbols';
import { TextPart } from '../linux/textPart';
import { firstLines, planText, SAMPLE_BYTES, sampleLines, type TextContext, type TextLabel } from '../linux/textPlan';
import type { Plan, Reader, Run } from '../reader';
import { COUNTER_CLOCK } from './faults';
import { readHead } from './head';
import { CHATTER, FtraceRecords } from './records';
import { findTraceData, isHtml } from './systrace';

type TextPlan = Plan<TextContext, TextLabel>;

const TRACER = /^# tracer: (\w+)/m;
/** What the kernel and trace-cmd start with. On a large machine it may fill the whole head of the file. */
const OPENING = /^# tracer: \w|^(version = \d+|CPU \d+ is empty)\s+(cpus=\d|CPU \d+ is empty)/m;
/** A line of JSON may quote ftrace text, as Chrome's `systemTraceEvents` does. */
const JSON_START = /^\s*(\[\s*)?\{\s*"/;
/** perf prints -1 for a thread that has gone, which is not `name-1`. */
const PERF_HEAD = /[\s/]-1\s+\[/;

function planFrom(source: Source, start: Uint8Array, faults: FaultLog) {
  const lines = sampleLines(start, readHead);
  const { layout, context } = planText(ftrace.id, source, lines);
  const heads = lines.flatMap(({ head }) => head ?? []);
  if (heads.length === 0 && lines.some(({ text }) => !CHATTER.test(text))) {
    throw new Error(
      TRACER.exec(decode(start))?.[1] === 'function_graph'
        ? `${context.file} is the function_graph tracer's own layout, which Strobe cannot read. Record with "trace-cmd record -p function_graph", and open the text of "trace-cmd report".`
        : `No line of ${context.file} starts with a thread, a CPU and a time. Set the trace option context-info, and unset raw, hex and bin.`,
    );
  }
  layout.isLogical = 2 * heads.filter(({ isTicks }) => isTicks).length > heads.length;
  if (layout.isLogical) faults.report(COUNTER_CLOCK, { file: context.file });
  return { layout, context };
}

async function planLines(source: Source, sources: Source[], faults: FaultLog): Promise<TextPlan> {
  const { layout, context } = planFrom(source, await readStart(source, SAMPLE_BYTES), faults);
  return {
    layout: { ...layout, nameFunctions: await symbolNamer(sources, faults) },
    context,
    storedBytes: source.storedSize,
    async *parts(partBytes) {
      for await (const piece of cutRecords(source, partBytes, readHead)) {
        yield { piece, label: { offset: piece.offset, skippedLines: 0 } };
      }
    },
  };
}

const holdsEvents = (start: Uint8Array): boolean =>
  firstLines(start, readHead).some(({ head, text }) => head && !PERF_HEAD.test(text));

/** Such a file is mainly the Cell reader's run, `:spufs`, which is to come first. */
function isAllSpufs(start: Uint8Array): boolean {
  const events = firstLines(start, readHead).filter(({ head }) => head);
  return events.length > 0 && events.every(({ text }) => text.includes(': spufs_context: '));
}

async function findEventElements(source: Source) {
  const page = await readWhole(source);
  const holds = ({ from, to }: { from: number; to: number }) =>
    holdsEvents(page.subarray(from, Math.min(to, from + SAMPLE_BYTES)));
  return { page, elements: findTraceData(page).filter(holds) };
}

async function planPage(source: Source, faults: FaultLog): Promise<TextPlan> {
  const { page, elements } = await findEventElements(source);
  const [first] = elements;
  return {
    ...planFrom(source, page.subarray(first.from, Math.min(first.to, first.from + SAMPLE_BYTES)), faults),
    storedBytes: elements.reduce((sum, { from, to }) => sum + to - from, 0),
    async *parts(partBytes) {
      let skippedFrom = 0;
      for (const { from, to } of elements) {
        let skippedLines = countNewlines(page.subarray(skippedFrom, from));
        for (const piece of cutBytes(page.subarray(from, to), from, partBytes, readHead)) {
          yield { piece, label: { offset: piece.offset, skippedLines, isEmbedded: true } };
          skippedLines = 0;
        }
        // A last line that shares its end with the closing tag has been counted.
        skippedFrom = page[to - 1] === NEWLINE ? to : page.indexOf(NEWLINE, to) + 1;
      }
    },
  };
}

const isTraceDat = ({ head }: Source): boolean => hasAt(head, 0, '\x17\x08\x44tracing');
/** `atrace -z` writes a line and then a zlib stream. */
const isPackedAtrace = ({ head }: Source): boolean => /^(capturing.*\s+)?TRACE:\r?\nx[^ -\]_-~]/.test(decode(head));

async function findRun(source: Source, sources: Source[]): Promise<Run<TextContext, TextLabel>[]> {
  const { path, head, companion } = source;
  if (companion || !mayBeText(head) || isTraceDat(source) || JSON_START.test(decode(head, 0, 256))) return [];
  if (isHtml(head)) {
    const { elements } = await findEventElements(source);
    return elements.length > 0 ? [{ path, plan: (faults) => planPage(source, faults) }] : [];
  }
  const isText = holdsEvents(head) || OPENING.test(decode(head, 0, 256));
  return isText
    ? [{ path: isAllSpufs(head) ? `${path}:system` : path, plan: (faults) => planLines(source, sources, faults) }]
    : [];
}

export const ftrace: Reader<TextContext, TextLabel> = {
  id: 'ftrace',

  async findRuns(sources) {
    const runs = [];
    for (const source of sources) runs.push(...(await findRun(source, sources)));
    return runs;
  },

  explainStrays(sources) {
    const nameOf = (test: (source: Source) => boolean) => {
      const source = sources.find(test);
      return source && splitPath(source.path).name;
    };
    const binary = nameOf(isTraceDat);
    if (binary) {
      return `${binary} is trace-cmd's binary file. Convert it with "trace-cmd report -t -i ${binary} > trace.txt", and open that.`;
    }
    const packed = nameOf(isPackedAtrace);
    if (packed) {
      return `${packed} was packed by "atrace -z". Record without -z, or convert it with "traceconv systrace ${packed} trace.txt".`;
    }
    const listing = sources.length === 1 && nameOf(({ head }) => isSymbolListing(head));
    if (listing) return `${listing} lists symbols. Open it together with the trace whose functions it names.`;
    const page = nameOf(({ head }) => isHtml(head) && /System Trace/.test(decode(head)));
    return page && `${page} is a systrace page, but none of its trace-data elements holds ftrace events.`;
  },

  read: (context, label, bytes, sink) => new FtraceRecords(new TextPart(context, label, bytes, sink)).read(),
};
