import { type ReactNode, useMemo } from 'react';
import { currentLabel, depthsOf, type Placement, WEIGHTS } from '../../../engine/api';
import { MatrixChart } from '../../charts/MatrixChart';
import { valueRange } from '../../charts/matrixCells';
import { setView, useView } from '../../state/store';
import { inCoreOrder, partNames } from './parts';

/** Over this ratio of the greatest pair to the least, a linear scale would hide the small ones. */
const LOG_RATIO = 100;

/** The traffic with the ranks in the order of their cores, so that what stays within a node is a block on the diagonal. */
export function Matrices({ placed }: { placed: Placement }): ReactNode {
  const zoom = useView('placementZoom');
  const drawn = useMemo(() => {
    const { pairs, before, after, seating, weight } = placed;
    if (!pairs) return undefined;
    const depths = depthsOf(seating.topology);
    return {
      matrix: { size: pairs.ranks, source: pairs.source, target: pairs.target, value: pairs[weight] },
      domain: valueRange(pairs[weight]),
      names: partNames(placed),
      sides: [before, after].map((side, i) => ({
        ...side,
        ...inCoreOrder(placed, depths, side.coreOfRank),
        title: i === 0 ? currentLabel(placed) : 'Placed',
      })),
    };
  }, [placed]);
  if (!drawn) return null;
  const { matrix, domain, names, sides } = drawn;
  const { format, amount } = WEIGHTS[placed.weight];
  return (
    <div className="placement-matrices">
      {sides.map(({ title, coreOfRank, networkBytes, placeOf, blocks }) => (
        <MatrixChart
          key={title}
          {...{ matrix, domain, placeOf, blocks, title, zoom }}
          note={placed.seating.topology.nodes.length > 1 && `${amount(networkBytes)} between nodes`}
          label={`${title}: ${placed.weight} from rank to rank, in the order of their cores`}
          axes={['Sending rank', 'Receiving rank, in core order']}
          log={domain[1] > LOG_RATIO * domain[0]}
          format={format}
          describe={(entry) => [
            amount(matrix.value[entry]),
            `From ${names.ofCore(coreOfRank[matrix.source[entry]])}`,
            `To ${names.ofCore(coreOfRank[matrix.target[entry]])}`,
          ]}
          onZoom={(placementZoom) => setView({ placementZoom })}
          onChoose={(pair) => pair && setView({ tab: 'traffic', pair, matrixBy: 'rank', matrixZoom: undefined })}
        />
      ))}
    </div>
  );
}
