import type { NamedSpan, TraceInfo } from '../../engine/api';
import { fullLaneName } from '../../model/lanes';
import { type Sheet, sheetOf } from '../figures/sheet';

export const spanSheet = (
  { names, lanes }: TraceInfo,
  spans: Pick<NamedSpan, 'name' | 'lane' | 'startNs' | 'endNs'>[],
): Sheet =>
  sheetOf(spans, [
    ['Name', ({ name }) => names[name].text],
    ['Lane', ({ lane }) => fullLaneName(lanes, lane)],
    ['Start (ns)', ({ startNs }) => startNs],
    ['Duration (ns)', ({ startNs, endNs }) => endNs - startNs],
  ]);
