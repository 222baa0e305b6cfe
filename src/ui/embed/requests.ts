/** What another page may ask of this one, in Strobe's words or in Perfetto's. */
import * as v from 'valibot';
import { readFragment } from '../../share/fragment';
import type { ClockRange } from '../../share/perfettoAddress';
import type { View } from '../../share/view';
import { shortTitle } from '../share/shortTitle';
import type { DroppedFile } from '../state/droppedFiles';

export interface OpenRequest {
  kind: 'open';
  files: DroppedFile[];
  title?: string;
  view?: View;
  /** Perfetto takes one trace unless told otherwise, and buttons that post theirs at each PONG rely on that. */
  isOnly?: boolean;
}

export type Request =
  | OpenRequest
  | { kind: 'view'; view: View }
  | { kind: 'range'; range: ClockRange }
  | { kind: 'theme'; theme: 'light' | 'dark' };

const UNNAMED = 'External trace';

const BYTES = v.custom<BlobPart>(
  (data) => data instanceof ArrayBuffer || data instanceof Blob || ArrayBuffer.isView(data),
  'Expected an ArrayBuffer, a typed array or a Blob',
);

/** The bound keeps its nanoseconds finite. */
const SECONDS = v.pipe(v.number(), v.minValue(-1e12), v.maxValue(1e12));

const PERFETTO_TRACE = v.object({
  buffer: BYTES,
  title: v.nullish(v.string()),
  fileName: v.nullish(v.string()),
  keepApiOpen: v.optional(v.unknown()),
});

const PERFETTO_RANGE = v.object({
  timeStart: SECONDS,
  timeEnd: SECONDS,
  viewPercentage: v.optional(v.pipe(v.number(), v.minValue(1e-6), v.maxValue(1)), 1),
});

const OWN = v.variant('strobe', [
  v.object({
    strobe: v.literal('open'),
    files: v.pipe(v.array(v.object({ name: v.pipe(v.string(), v.nonEmpty()), data: BYTES })), v.nonEmpty()),
    title: v.optional(v.string()),
    view: v.optional(v.string()),
  }),
  v.object({ strobe: v.literal('view'), view: v.string() }),
  v.object({ strobe: v.literal('theme'), theme: v.picklist(['light', 'dark']) }),
]);

function checked<Schema extends v.GenericSchema>(schema: Schema, data: unknown): v.InferOutput<Schema> {
  const { output, issues } = v.safeParse(schema, data, { abortEarly: true });
  if (!issues) return output;
  const where = v.getDotPath(issues[0]);
  const cause = issues[0].input === undefined ? 'It is missing' : shortTitle(issues[0].message);
  throw new Error(`The message cannot be read${where ? ` at "${where}"` : ''}. ${cause}.`);
}

function fileOf(path: string, data: BlobPart): DroppedFile {
  const file = new File([data], path);
  return { path, file, size: file.size };
}

function viewOf(fragment: string): View {
  const { view, problem } = readFragment(fragment);
  if (problem) throw new Error(`The message’s view cannot be used. ${problem}`);
  return view;
}

function readPerfetto(data: unknown): Request {
  if (data instanceof Object && 'timeStart' in data) {
    const { timeStart, timeEnd, viewPercentage } = checked(PERFETTO_RANGE, data);
    if (timeEnd < timeStart) throw new Error('The message’s timeEnd is before its timeStart.');
    const spare = ((timeEnd - timeStart) * (1 / viewPercentage - 1)) / 2;
    const [startNs, endNs] = [timeStart - spare, timeEnd + spare].map((seconds) => BigInt(Math.round(seconds * 1e9)));
    return { kind: 'range', range: { startNs, endNs } };
  }
  const { buffer, title, fileName, keepApiOpen } = checked(PERFETTO_TRACE, data);
  const files = [fileOf(shortTitle(fileName || title || UNNAMED), buffer)];
  return { kind: 'open', files, title: title ? shortTitle(title) : undefined, isOnly: !keepApiOpen };
}

/** Throws a sentence that names what is wrong with the message. */
export function readRequest(data: object): Request {
  if (data instanceof ArrayBuffer) return readPerfetto({ buffer: data });
  if ('perfetto' in data) return readPerfetto(data.perfetto);
  const message = checked(OWN, data);
  if (message.strobe === 'theme') return { kind: 'theme', theme: message.theme };
  if (message.strobe === 'view') return { kind: 'view', view: viewOf(message.view) };
  return {
    kind: 'open',
    files: message.files.map(({ name, data }) => fileOf(name, data)),
    title: message.title ? shortTitle(message.title) : undefined,
    view: message.view === undefined ? undefined : viewOf(message.view),
  };
}
