import type { SortOrder } from '../../share/settings/panels';
import { setView, useView } from './store';

/** A table's order, which the view holds under the table's label. One by a column that it lacks is passed over. */
export function useSortOrder(
  table: string,
  columns: string[],
  usual: SortOrder,
): [SortOrder, (order: SortOrder) => void] {
  const sorted = useView('sorted');
  const setOrder = (order: SortOrder) => {
    const isUsual = order.by === usual.by && order.sign === usual.sign;
    setView({ sorted: [...sorted.filter((own) => own.table !== table), ...(isUsual ? [] : [{ table, ...order }])] });
  };
  return [sorted.find((own) => own.table === table && columns.includes(own.by)) ?? usual, setOrder];
}

/** After a click on a column's heading: the other way if it already sorts, or else names up and amounts down. */
export const orderAfterClick = (order: SortOrder, by: string, isName: boolean): SortOrder => ({
  by,
  sign: (order.by === by ? order.sign < 0 : isName) ? 1 : -1,
});
