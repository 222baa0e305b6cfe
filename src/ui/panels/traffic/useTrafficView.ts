import { useMemo } from 'react';
import { type RankGroups, rankGroups, type TrafficOverview, type TrafficViewRequest } from '../../../engine/api';
import type { TrafficMeasure } from '../../../share/settings/traffic';
import { messageFilterOf } from '../../state/lens';
import { type Answer, useTrace, useView } from '../../state/store';
import { useAnalysis } from '../../state/useAnalysis';
import { COLUMNS } from '../system/TimePlot';
import { useTrafficRequest } from './useTrafficRequest';

export interface TrafficView {
  request: TrafficViewRequest;
  answer: Answer<TrafficOverview>;
  /** Those that the input can give, and the one shown. */
  measures: TrafficMeasure[];
  measure: TrafficMeasure;
  groups?: RankGroups;
  nameOf(index: number): string;
}

export function useTrafficView(): TrafficView {
  const { info } = useTrace();
  const [by, wanted] = [useView('matrixBy'), useView('matrixOf')];
  const groups = useMemo(() => rankGroups(info, by), [info, by]);
  const filter = messageFilterOf({
    leastBytes: useView('leastBytes'),
    mostBytes: useView('mostBytes'),
    tags: useView('tags'),
  });
  const request = {
    ...useTrafficRequest(),
    filter: info.totals ? undefined : filter,
    by: groups && by,
    columns: COLUMNS,
  };
  const answer = useAnalysis('traffic', { ...request, withWaits: wanted === 'wait' && info.timeAxis === 'real' });
  const kinds = answer.value?.kinds ?? [];
  const lacks = (what: 'bytes' | 'messages') => kinds.length > 0 && kinds.every((kind) => kind[what] === 0);
  const measures: TrafficMeasure[] = [
    ...(['bytes', 'messages'] as const).filter((what) => !lacks(what)),
    ...(info.timeAxis === 'real' ? ['wait' as const] : []),
  ];
  const measure = measures.includes(wanted) ? wanted : measures[0];
  return { request, answer, measures, measure, groups, nameOf: (index) => groups?.names[index] ?? `Rank ${index}` };
}
