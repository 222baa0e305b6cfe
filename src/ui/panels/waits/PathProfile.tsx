import type { ReactNode } from 'react';
import { type CriticalPath, type PathLane, type PathRegion, regionText } from '../../../engine/api';
import { fullLaneName } from '../../../model/lanes';
import { formatDuration } from '../../../model/time';
import { NONE } from '../../../model/trace';
import { useTrace } from '../../state/store';
import { useNameColour } from '../../theme/colourBy';
import { amountColumn, type LabelledRow, SortedTable } from '../system/SortedTable';
import { timeColumns, withDistinctLabels } from './columns';
import { goToPath } from './goTo';

/** The path's time by region and by rank. A row leads to its longest stretch. */
export function PathProfile({ path: { regions, lanes, lengthNs } }: { path: CriticalPath }): ReactNode {
  const [{ info }, nameColour] = [useTrace(), useNameColour()];
  const regionRows = regions.map((region) => ({
    ...region,
    label: regionText(info, region.name),
    colour: region.name === NONE ? 'transparent' : nameColour(region.name),
  }));
  return (
    <>
      <SortedTable<PathRegion & LabelledRow>
        label="Critical path by region"
        head="Region"
        rows={withDistinctLabels(regionRows)}
        columns={[
          ...timeColumns('On path', lengthNs, 'the path'),
          amountColumn('Mean rank', ({ meanNs }) => meanNs, formatDuration, {
            width: 88,
            hint: 'What a rank spends in it on average, without waits',
          }),
          amountColumn('Imbalance', ({ imbalanceNs }) => imbalanceNs, formatDuration, {
            width: 88,
            hint: 'Its time on the path over that of the mean rank: what sharing it out evenly could save',
          }),
        ]}
        onChoose={({ longest }) => goToPath(info, longest)}
      />
      <SortedTable<PathLane & LabelledRow>
        label="Critical path by rank"
        head="Rank"
        rows={withDistinctLabels(lanes.map((row) => ({ ...row, label: fullLaneName(info.lanes, row.lane) })))}
        columns={timeColumns('On path', lengthNs, 'the path')}
        onChoose={({ longest }) => goToPath(info, longest)}
      />
    </>
  );
}
