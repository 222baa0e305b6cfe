/** Carries out the requests of the page that frames or opened this one, one after the other. */

import type { OpenTrace } from '../../engine/api';
import { writeFragment } from '../../share/fragment';
import type { ClockRange } from '../../share/perfettoAddress';
import { orStoredView } from '../../share/storedView';
import { DEFAULT_VIEW, type View } from '../../share/view';
import { applyAnyway, visit } from '../state/address';
import { showRange } from '../state/navigation';
import { withPanes } from '../state/panes';
import { currentOpening, type Opening } from '../state/session';
import { currentView, useApp } from '../state/store';
import { until } from '../state/until';
import { imposeTheme } from '../theme/theme';
import { isFramed } from './options';
import { type OpenRequest, type Request, readRequest } from './requests';
import { isTrusted } from './trust';

interface Sender {
  source: MessageEventSource;
  origin: string;
  reply(message: unknown): void;
}

/** The host hears of a view that has stood this long, and not of each step of a gesture. */
const SETTLE_MS = 300;

/** Those whom the user has let in, for as long as this page lives. */
const admitted: Sender[] = [];
const senders = new WeakMap<Opening, Sender>();
let turn = Promise.resolve();
let hasOnlyTrace = false;
let [arrivals, declinedUpTo] = [0, 0];

const isSame = (a: Sender, b: Sender | undefined): boolean => a.source === b?.source && a.origin === b.origin;

function senderOfTrace(): Sender | undefined {
  const source = currentOpening();
  return source && senders.get(source);
}

const settledTrace = async (): Promise<OpenTrace | undefined> => (await until(({ loading }) => !loading)).trace;

async function isAdmitted(sender: Sender, { files, title }: OpenRequest): Promise<boolean> {
  if (isTrusted(sender.origin) || admitted.some((known) => isSame(sender, known))) return true;
  // The user may be writing a note.
  await until(({ dialog }) => !dialog);
  let isAccepted = false;
  const offer = {
    origin: sender.origin,
    title: title ?? files[0].path,
    bytes: files.reduce((sum, { size }) => sum + size, 0),
    accept() {
      isAccepted = true;
    },
  };
  useApp.setState({ dialog: { kind: 'offer', offer } });
  await until(({ dialog }) => dialog?.kind !== 'offer');
  if (isAccepted) admitted.push(sender);
  // What was sent while the question stood is answered by it too.
  else declinedUpTo = arrivals;
  return isAccepted;
}

/** That of the address which the host gave. In a tab, one that names a trace is the user's own. */
function viewOfAddress(): View {
  const { trace, view } = useApp.getState();
  return !trace && (isFramed || view.of === undefined) ? view : DEFAULT_VIEW;
}

async function open(request: OpenRequest, sender: Sender, arrival: number): Promise<object> {
  if (arrival <= declinedUpTo || !(await isAdmitted(sender, request))) return { fromStrobe: 'declined' };
  const source = { files: request.files, title: request.title };
  senders.set(source, sender);
  const isOpened = await visit(source, request.view ?? viewOfAddress());
  const { trace, error } = useApp.getState();
  if (!isOpened || !trace) return error ? { fromStrobe: 'error', message: error } : { fromStrobe: 'declined' };
  const { title, durationNs, originNs, rankCount, diagnostics } = trace.info;
  const warnings = diagnostics.map(({ message }) => message);
  return { fromStrobe: 'opened', title, durationNs, originNs: String(originNs), ranks: rankCount, warnings };
}

/** Times on the trace's own clock, as Perfetto counts them. It waits for a trace that is being read. */
export async function showClockRange(range: ClockRange): Promise<void> {
  const info = (await settledTrace())?.info;
  if (!info) return;
  const [startNs, endNs] = [range.startNs, range.endNs].map((ns) => Number(ns - info.originNs));
  if (endNs >= 0 && startNs <= info.durationNs) showRange({ startNs, endNs }, 0);
  else useApp.setState({ linkProblem: 'The time that was asked for is outside this trace.' });
}

async function carryOut(request: Request, sender: Sender, arrival: number): Promise<object> {
  if (request.kind === 'open') return open(request, sender, arrival);
  if (request.kind === 'theme') imposeTheme(request.theme);
  else {
    const [trace, source] = [await settledTrace(), currentOpening()];
    // Whoever can name a trace in the address can name a view there too. The user's own files are another matter.
    if (!trace || !source || ('files' in source && !source.isCarried && !isSame(sender, senders.get(source))))
      return { fromStrobe: 'error', message: 'No trace of yours is open.' };
    if (request.kind === 'view') applyAnyway(orStoredView(request.view, trace.info.view).view);
    else await showClockRange(request.range);
  }
  return { fromStrobe: 'done' };
}

/** A view names lanes and holds notes, so only the sender of the open trace hears of it. */
function startTellingViews(): void {
  let settling: ReturnType<typeof setTimeout> | undefined;
  const tell = () => {
    const view = writeFragment({ ...withPanes(currentView()), of: undefined });
    senderOfTrace()?.reply({ fromStrobe: 'view', view });
  };
  useApp.subscribe((now, before) => {
    if (now.view === before.view) return;
    clearTimeout(settling);
    settling = setTimeout(tell, SETTLE_MS);
  });
}

export function receive(data: object, from: Sender): void {
  // A page that speaks Perfetto's words expects none back, and may take any message for a PONG.
  const sender = 'strobe' in data ? from : { ...from, reply: () => undefined };
  const answer = (message: object) => sender.reply({ ...message, ...('id' in data && { id: data.id }) });
  const arrival = ++arrivals;
  if (arrival === 1) startTellingViews();
  try {
    const request = readRequest(data);
    const isOnly = request.kind === 'open' && request.isOnly === true;
    if (request.kind === 'open' && hasOnlyTrace && sender !== from) return;
    hasOnlyTrace ||= isOnly;
    turn = turn.then(async () => {
      const outcome = await carryOut(request, sender, arrival);
      if (isOnly && !isSame(sender, senderOfTrace())) hasOnlyTrace = false;
      answer(outcome);
    });
  } catch (error) {
    const { message } = error as Error;
    if (sender === from) answer({ fromStrobe: 'error', message });
    else useApp.setState({ error: `Another page sent something that Strobe cannot use. ${message}` });
  }
}
