import { useVirtualizer } from '@tanstack/react-virtual';
import { type ReactNode, type RefObject, useRef } from 'react';

export const ROW_HEIGHT = 24;

/** For a `.table` in a scrolling box: `rows` renders only those in sight, between two fillers. */
export function useVirtualRows(count: number): {
  box: RefObject<HTMLDivElement | null>;
  rows(render: (index: number) => ReactNode): ReactNode;
} {
  const box = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualizer({
    count,
    getScrollElement: () => box.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 12,
  });
  const items = virtualizer.getVirtualItems();
  const filler = (height: number) =>
    height > 0 && (
      <tr className="filler" style={{ height }}>
        <td />
      </tr>
    );
  return {
    box,
    rows: (render) => (
      <tbody>
        {filler(items[0]?.start ?? 0)}
        {items.map(({ index }) => render(index))}
        {filler(virtualizer.getTotalSize() - (items.at(-1)?.end ?? 0))}
      </tbody>
    ),
  };
}
