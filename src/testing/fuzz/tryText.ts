/** What the page does with each kind of text that is no trace. Each gives how it ended. */
import assert from 'node:assert/strict';
import { findEvents } from '../../analysis/events/findEvents';
import { readHosts } from '../../analysis/placement/hosts';
import { topologyOfXml } from '../../analysis/placement/topology/hwlocXml';
import { coreCount } from '../../analysis/placement/topology/shape';
import { readTopologyText } from '../../analysis/placement/topology/text';
import { describeTopology, expand } from '../../analysis/placement/topology/topology';
import { resolveRules } from '../../analysis/search/resolveRules';
import { search } from '../../analysis/search/search';
import { usedColumns } from '../../engine/sql/usedColumns';
import { readAlgorithms } from '../../model/collectiveAlgorithms';
import { parseBytes, parseTags } from '../../model/messageFilter';
import { readPart, writePart } from '../../model/part';
import { runToEnd } from '../../model/task';
import { parseTime } from '../../model/time';
import type { Trace } from '../../model/trace';
import { readPastedLink } from '../../share/addresses';
import { readFragment, writeFragment } from '../../share/fragment';
import { CARRIED_TYPE, carriedBytes } from '../../share/htmlFile';
import { readDataLink } from '../../share/link';
import { readPerfettoAddress } from '../../share/perfettoAddress';
import { readPublicAddress } from '../../share/publicAddress';
import { readSavedView, settingsOf } from '../../share/savedView';
import { viewOfStep } from '../../share/steps';
import { DEFAULT_VIEW } from '../../share/view';
import { readRequest } from '../../ui/embed/requests';
import { highlighter } from '../../ui/panels/source/highlight';
import { faultyDefine, wordsOf } from '../../ui/predict/settings';
import { readTrace } from '../openHere';
import { checkWording, orRefusal, Refusal } from './outcome';
import { fixtureFiles, trainingFiles } from './seeds/traces';
import { openAndReport, tryTrace } from './tryTrace';

/** `read` may refuse the text. `then` takes what it read, and may not. */
async function unlessRefused<Read>(
  text: string,
  read: (text: string) => Read | Promise<Read>,
  then?: (read: Read) => unknown,
): Promise<string> {
  const result = await orRefusal(() => read(text), text);
  if (result instanceof Refusal) return result.message;
  await then?.(result);
  return 'read';
}

/** No fragment is refused, and what is read of one can be written and read again. */
export function tryFragment(fragment: string): string {
  const { view, problem = 'read' } = readFragment(fragment);
  checkWording(problem, fragment);
  for (const each of [view, ...view.story.map((step) => viewOfStep(step).view)])
    assert.equal(readFragment(writeFragment(each)).problem, undefined);
  return problem;
}

export async function tryAddress(text: string): Promise<string> {
  const [, query = '', hash = ''] = /(\?[^#]*)?(#.*)?$/s.exec(text.slice(text.search(/[?#]|$/))) ?? [];
  readPerfettoAddress(query, hash);
  await unlessRefused(text, readPublicAddress);
  const pasted = readPastedLink(text);
  const data = pasted && readDataLink(pasted.fragment);
  const ofView = tryFragment(data?.fragment ?? pasted?.fragment ?? '');
  return data ? openAndReport([{ link: data.payload }], text) : ofView;
}

export const trySavedView = (text: string): Promise<string> =>
  unlessRefused(text, readSavedView, (saved) => {
    const settings = settingsOf(saved, [{ communicator: 0, name: 'MPI_COMM_WORLD' }]);
    assert.equal(tryFragment(writeFragment({ ...DEFAULT_VIEW, ...settings })), 'read');
  });

/** The browser parses the page itself, and hands over the texts of these elements. */
export function tryHtmlFile(page: string): Promise<string> {
  const texts = page.split(`<script type="${CARRIED_TYPE}">`).map((rest) => rest.split('</script>', 1)[0]);
  return tryTrace({ 'run.strobe': Buffer.concat(carriedBytes(texts.slice(1))) });
}

export async function tryMessage(text: string): Promise<string> {
  const withBytes = (_: string, value: unknown) => (value === 'bytes' ? new ArrayBuffer(1) : value);
  const data = await Promise.resolve(text)
    .then((json) => JSON.parse(json, withBytes))
    .catch(() => undefined);
  return data instanceof Object ? unlessRefused(text, () => readRequest(data)) : 'no message';
}

let traces: Promise<Trace[]> | undefined;

async function onTraces(text: string, ask: (trace: Trace) => unknown): Promise<string> {
  traces ??= Promise.all([fixtureFiles('ftrace'), trainingFiles(1)].map((files) => readTrace(files)));
  const outcomes = (await traces).map((trace) => unlessRefused(text, () => ask(trace)));
  return (await Promise.all(outcomes))[0];
}

export const trySearch = (query: string): Promise<string> =>
  onTraces(query, (trace) => {
    const { outcomes } = runToEnd(resolveRules(trace, { rules: [{ action: 'group', pattern: query }] }));
    checkWording(outcomes.join(), query);
    runToEnd(search(trace, { query }));
  });

export const tryEventFilter = (filter: string): Promise<string> =>
  onTraces(filter, (trace) => runToEnd(findEvents(trace, { scope: {}, filter, from: 0, count: 20 })));

/** Every short field takes every text. */
export async function tryField(text: string): Promise<string> {
  for (const value of [parseTime(text), parseBytes(text), ...(parseTags(text) ?? []).flat()])
    assert(value === undefined || Number.isFinite(value), `It is read as ${value}`);
  faultyDefine(text);
  await unlessRefused(text, () => readAlgorithms(wordsOf(text)));
  return unlessRefused(text, readPart, (part) => readPart(writePart(part)));
}

export const tryTopology = (text: string): Promise<string> =>
  unlessRefused(text, readTopologyText, (shapes) => {
    const topology = expand(shapes);
    assert.equal(topology.leaves.length, coreCount(shapes));
    checkWording(describeTopology(topology));
  });

export const tryHwloc = (xml: string): Promise<string> =>
  unlessRefused(xml, topologyOfXml, ({ text }) => tryTopology(text));

export function trySql(sql: string): string {
  const columns = usedColumns(sql, 'spans');
  assert(columns.length > 0, 'No column is used');
  return columns.join();
}

/** Colouring loses no text. */
export function tryColours(source: string): string {
  const lines = source.split('\n');
  const kinds = (['c', 'fortran', 'fixedFortran'] as const).flatMap((language) => {
    const piecesOf = highlighter(language, lines);
    return lines.flatMap((line, row) => {
      const pieces = piecesOf(row);
      assert.equal(pieces.map(({ text }) => text).join(''), line);
      return pieces.map(({ kind }) => kind);
    });
  });
  return [...new Set(kinds)].sort().join();
}

export const tryHosts = (text: string): Promise<string> => unlessRefused(text, readHosts);
