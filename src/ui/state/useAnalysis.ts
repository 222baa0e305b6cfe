import { useEffect, useState } from 'react';
import type {
  AnalysisName,
  AnalysisRequest,
  AnalysisResult,
  OpenTrace,
  QueryName,
  QueryRequest,
  QueryResult,
} from '../../engine/api';
import { takesNaming } from '../../engine/api';
import { useLens } from './lens';
import { useAttempt } from './retry';
import { type Answer, engine, useTrace } from './store';

interface Asked {
  promise: Promise<unknown>;
  controller: AbortController;
  answer?: { value: unknown };
  users: number;
}

const MOST_KEPT = 24;
/** A larger answer, such as a full matrix of thousands of ranks, is dropped as soon as nobody shows it. */
const MOST_KEPT_BYTES = 1 << 26;

const bytesOf = (value: unknown): number =>
  Object.values(value ?? {}).reduce(
    (sum: number, field) => sum + (ArrayBuffer.isView(field) ? field.byteLength : 0),
    0,
  );

const askedOfTrace = new WeakMap<OpenTrace, Map<string, Asked>>();
const columnNumbers = new WeakMap<object, number>();
let columnCount = 0;

/** A typed array in a request comes from an earlier answer, so its identity stands for its content. */
function keyOf(name: string, request: unknown): string {
  return JSON.stringify([name, request], (_, value: unknown) => {
    if (!ArrayBuffer.isView(value)) return value;
    if (!columnNumbers.has(value)) columnNumbers.set(value, ++columnCount);
    return `#${columnNumbers.get(value)}`;
  });
}

function askedOf(trace: OpenTrace): Map<string, Asked> {
  if (!askedOfTrace.has(trace)) askedOfTrace.set(trace, new Map());
  return askedOfTrace.get(trace) as Map<string, Asked>;
}

/** Asks once for all who want the same answer, keeps the latest answers, and cancels what nobody waits for. */
function useAnswer<T>(
  name: string,
  request: unknown,
  ask: (trace: OpenTrace, signal: AbortSignal) => Promise<T>,
): Answer<T> {
  const trace = useTrace();
  const key = request === undefined ? undefined : keyOf(name, request);
  const [last, setLast] = useState<{ key: string; value?: T; error?: string }>();
  const attempt = useAttempt(last?.key === key && last?.error !== undefined);
  // biome-ignore lint/correctness/useExhaustiveDependencies: the key stands for `ask`, which is new at every render
  useEffect(() => {
    if (key === undefined) return;
    const all = askedOf(trace);
    const controller = new AbortController();
    const asked = all.get(key) ?? { promise: ask(trace, controller.signal), controller, users: 0 };
    all.delete(key);
    all.set(key, asked);
    for (const [old, { users }] of all) if (all.size > MOST_KEPT && users === 0 && old !== key) all.delete(old);
    asked.users++;
    setLast((before) => (before?.error === undefined ? before : undefined));
    let isWanted = true;
    asked.promise.then(
      (value) => {
        asked.answer = { value };
        if (isWanted) setLast({ key, value: value as T });
      },
      (error: Error) => {
        if (all.get(key) === asked) all.delete(key);
        if (isWanted) setLast({ key, error: error.message });
      },
    );
    return () => {
      isWanted = false;
      if (--asked.users > 0 || (asked.answer && bytesOf(asked.answer.value) <= MOST_KEPT_BYTES)) return;
      asked.controller.abort();
      if (all.get(key) === asked) all.delete(key);
    };
  }, [trace, key, attempt]);

  if (key === undefined) return { pending: false };
  const kept = askedOf(trace).get(key)?.answer;
  if (kept) return { value: kept.value as T, pending: false };
  return last?.key === key
    ? { value: last.value, error: last.error, pending: false }
    : { value: last?.value, pending: true };
}

/** With no request, nothing is asked. An analysis that can hide and group names is given the view's naming. */
export function useAnalysis<Name extends AnalysisName>(
  name: Name,
  request: AnalysisRequest<Name> | undefined,
): Answer<AnalysisResult<Name>> {
  const naming = useLens('naming');
  const whole = request && naming && takesNaming(name) ? { ...(request as object), naming } : request;
  return useAnswer(name, whole, ({ handle }, signal) =>
    engine.analyse(handle, name, whole as AnalysisRequest<Name>, signal),
  );
}

export function useQuery<Name extends QueryName>(
  name: Name,
  request: QueryRequest<Name> | undefined,
): Answer<QueryResult<Name>> {
  return useAnswer(name, request, ({ handle }) => engine.query(handle, name, request as QueryRequest<Name>));
}
