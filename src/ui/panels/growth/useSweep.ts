/** The open program's traffic on several numbers of ranks. What is counted is kept for as long as its settings hold. */
import { useEffect, useMemo, useState } from 'react';
import type { SweepPoint } from '../../../engine/api';
import type { SourceFile } from '../../../model/prediction';
import { choiceOf } from '../../../share/settings/prediction';
import { requestOf } from '../../predict/settings';
import { engine, useApp } from '../../state/store';

const counts = new WeakMap<SourceFile[], { settings: string; points: Map<number, SweepPoint> }>();

function knownPoints(files: SourceFile[], settings: string): Map<number, SweepPoint> {
  const known = counts.get(files);
  if (known?.settings === settings) return known.points;
  const points = new Map<number, SweepPoint>();
  counts.set(files, { settings, points });
  return points;
}

const NO_FILES: SourceFile[] = [];

interface Sweep {
  points: SweepPoint[];
  /** The number of ranks that is being run. */
  running?: number;
  error?: string;
}

/** `rankCounts` must keep its identity. */
export function useSweep(rankCounts: number[], isStopped: boolean): Sweep {
  const files = useApp(({ program }) => program?.files ?? NO_FILES);
  const settings = useApp(({ view }) => JSON.stringify({ ...choiceOf(view), ranks: 1 }));
  const known = useMemo(() => knownPoints(files, settings), [files, settings]);
  const [{ error }, setNews] = useState<{ error?: string }>({});
  useEffect(() => {
    const missing = rankCounts.filter((ranks) => !known.has(ranks));
    if (isStopped || missing.length === 0) return;
    const sweeping = new AbortController();
    const onPoint = (point: SweepPoint) => {
      known.set(point.ranks, point);
      setNews({});
    };
    setNews({});
    engine
      .sweep(...requestOf(files, JSON.parse(settings)), missing, { signal: sweeping.signal, onPoint })
      .catch(({ message }: Error) => sweeping.signal.aborted || setNews({ error: message }));
    return () => sweeping.abort();
  }, [files, settings, known, rankCounts, isStopped]);
  return {
    points: rankCounts.flatMap((ranks) => known.get(ranks) ?? []),
    running: isStopped || error ? undefined : rankCounts.find((ranks) => !known.has(ranks)),
    error,
  };
}
