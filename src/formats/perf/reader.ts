import { readStart } from '../../io/pieces';
import type { Source } from '../../io/source';
import { mayBeText, splitPath } from '../../io/text';
import type { Fault, FaultLog } from '../../model/diagnostics';
import { NONE } from '../../model/trace';
import { cutRecords, cutStream } from '../linux/cutRecords';
import { Head, type HeadReader } from '../linux/head';
import { decode, firstLineStart, hasAt, NEWLINE } from '../linux/scan';
import { TextPart } from '../linux/textPart';
import {
  explainLoneReturns,
  firstLines,
  planText,
  SAMPLE_BYTES,
  sampleLines,
  type TextContext,
  type TextLabel,
} from '../linux/textPlan';
import type { Part, Plan, Reader } from '../reader';
import { readTimedHead, readUntimedHead } from './head';
import { PerfRecords } from './records';

const NO_TIMES: Fault = {
  code: 'no-times',
  one: 'The records have no times, so they are shown in their order, a millisecond apart. For a true timeline, run "perf record -T" and "perf script -F +time"',
};

const FRAME = /^\s*[0-9a-f]{1,16} \S.* \(.*\)$|^\t *[0-9a-f]{1,16}(\s|$)/;
const FTRACE_HEAD = /\S-\d+\s+(\([\s\d-]+\)\s+)?(\[\d+\]|\d+[a-zA-Z.])/;
const EVENT_OR_ADDRESS = /^(\d+ +)?(\S+:|PERF_RECORD_\w+|[0-9a-f]{12,16})(\s|$)/;
const INLINE_FRAME = /\s[0-9a-f]{4,16} \S.* \(.+\)$/;

/** Many logs have a time and a colon. perf's have a thread and an event too, or frames. */
function findHeadReader(start: Uint8Array): HeadReader | undefined {
  return [readTimedHead, readUntimedHead].find((readHead) =>
    firstLines(start, readHead).some(({ head, text, body }, i, lines) => {
      if (!head || (head.tid === NONE && FTRACE_HEAD.test(text.slice(0, head.body - head.lineStart)))) return false;
      if (FRAME.test(lines[i + 1]?.text ?? '') || INLINE_FRAME.test(` ${body}`)) return true;
      if (readHead === readUntimedHead) return head.tid !== NONE && /^(\d+ +)?\w+:\w+: +\w+=/.test(body);
      return ((head.tid !== NONE || head.cpu !== NONE) && EVENT_OR_ADDRESS.test(body)) || /^\w+:\w+: /.test(body);
    }),
  );
}

/** With `--header`, the records may start after the head of the file. */
async function headReaderOf(source: Source): Promise<HeadReader | undefined> {
  const hasHeader = /^\s*# (=====|captured on)/.test(decode(source.head, 0, 64));
  return findHeadReader(hasHeader ? await readStart(source, SAMPLE_BYTES) : source.head);
}

function countRecords(bytes: Uint8Array): number {
  const head = new Head();
  let count = 0;
  for (let from = firstLineStart(bytes), to = 0; from < bytes.length; from = to + 1) {
    to = bytes.indexOf(NEWLINE, from);
    if (to < 0) break;
    if (readUntimedHead(bytes, from, to, head)) count++;
  }
  return count;
}

async function* timedParts(source: Source, partBytes: number): AsyncIterable<Part<TextLabel>> {
  for await (const piece of cutRecords(source, partBytes, readTimedHead)) {
    yield { piece, label: { offset: piece.offset, skippedLines: 0 } };
  }
}

/** A record's place in the order stands for its time, so the records of each part are counted before it is handed out. */
async function* untimedParts(source: Source, partBytes: number): AsyncIterable<Part<TextLabel>> {
  let recordsBefore = 0;
  for await (const piece of cutStream(source, partBytes, readUntimedHead)) {
    const label = { offset: piece.offset, skippedLines: 0, recordsBefore };
    recordsBefore += countRecords(piece.content);
    yield { piece, label };
  }
}

async function plan(source: Source, readHead: HeadReader, faults: FaultLog): Promise<Plan<TextContext, TextLabel>> {
  const start = await readStart(source, SAMPLE_BYTES);
  const text = decode(start);
  const header = (key: string) => new RegExp(`^# ${key} *: *(\\S+)`, 'm').exec(text)?.[1];
  const { layout, context } = planText(
    perf.id,
    source,
    sampleLines(start, readHead),
    header('hostname'),
    header('arch'),
  );
  const version = header('perf version');
  if (version) layout.creator = `perf ${version}`;
  layout.isLogical = readHead === readUntimedHead;
  if (layout.isLogical) faults.report(NO_TIMES, { file: context.file });
  const parts = layout.isLogical ? untimedParts : timedParts;
  return { layout, context, storedBytes: source.storedSize, parts: (partBytes) => parts(source, partBytes) };
}

const isPerfData = ({ head }: Source): boolean => ['PERFILE2', '2ELIFREP'].some((magic) => hasAt(head, 0, magic));

export const perf: Reader<TextContext, TextLabel> = {
  id: 'perf',

  async findRuns(sources) {
    const runs = [];
    for (const source of sources) {
      if (source.companion || !mayBeText(source.head) || isPerfData(source)) continue;
      const readHead = await headReaderOf(source);
      if (readHead) runs.push({ path: source.path, plan: (faults: FaultLog) => plan(source, readHead, faults) });
    }
    return runs;
  },

  explainStrays(sources) {
    const binary = sources.find(isPerfData);
    if (binary) {
      const { name } = splitPath(binary.path);
      return `${name} is perf's binary file. Convert it with "perf script --header --ns --show-lost-events -F +pid -i ${name} > perf.txt", and open that.`;
    }
    const other = sources.find(({ head }) =>
      /^# (captured on|Samples: .* of event|Total Lost Samples)/m.test(decode(head)),
    );
    if (!other) return undefined;
    return (
      explainLoneReturns(other) ??
      `${splitPath(other.path).name} is from perf, but has no records. Strobe reads what "perf script" prints.`
    );
  },

  read: (context, label, bytes, sink) => new PerfRecords(new TextPart(context, label, bytes, sink)).read(),
};
