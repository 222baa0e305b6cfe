import { ChevronDown } from 'lucide-react';
import { Tabs } from 'radix-ui';
import { type ReactNode, useLayoutEffect, useRef, useState } from 'react';
import { Menu } from '../controls/Menu';
import type { PanelSpec } from './panel';
import { showPanel } from './shown';

/** Of the end of a row that has more tabs. `panels.css` draws it. */
const FADE_WIDTH = 32;

/** How many tabs are not wholly in sight, at each end. */
function countHidden(list: HTMLElement): [before: number, after: number] {
  const { left, right } = list.getBoundingClientRect();
  const boxes = Array.from(list.children, (tab) => tab.getBoundingClientRect());
  return [boxes.filter((box) => box.left < left - 1).length, boxes.filter((box) => box.right > right + 1).length];
}

/** The tabs slide in whatever room they get, the open one always in sight. A menu has those that are not. */
export function TabList({ panels, open }: { panels: PanelSpec[]; open: string }): ReactNode {
  const element = useRef<HTMLDivElement>(null);
  const [[before, after], setHidden] = useState([0, 0]);
  // biome-ignore lint/correctness/useExhaustiveDependencies: the tabs that it measures follow from these
  useLayoutEffect(() => {
    const list = element.current as HTMLElement;
    const observer = new ResizeObserver(() => {
      // The first tabs are the most used, so they come back as soon as there is room.
      list.scrollLeft = 0;
      // `scrollIntoView` would also make the page's first Tab start from here, past the timeline.
      const tab = list.querySelector('[aria-selected=true]')?.getBoundingClientRect();
      const room = list.getBoundingClientRect();
      if (tab) list.scrollLeft = ((tab.right - room.right) * list.offsetWidth) / room.width + FADE_WIDTH;
      setHidden(countHidden(list));
    });
    for (const part of [list, ...list.children]) observer.observe(part);
    return () => observer.disconnect();
  }, [open, panels.length]);
  const sections = [panels.slice(0, before), panels.slice(panels.length - after)].map((hidden) =>
    hidden.map(({ id, title }) => ({ label: title, run: () => showPanel(id) })),
  );
  return (
    <div className="tab-list">
      <Tabs.List
        ref={element}
        className="tabs"
        aria-label="Panels"
        data-before={before > 0 || undefined}
        data-after={after > 0 || undefined}
        onScroll={({ currentTarget }) => setHidden(countHidden(currentTarget))}
      >
        {panels.map(({ id, title }) => (
          <Tabs.Trigger key={id} value={id} onClick={() => showPanel(id)}>
            {title}
          </Tabs.Trigger>
        ))}
      </Tabs.List>
      {before + after > 0 && (
        <Menu
          sections={sections}
          trigger={
            <button type="button" className="more-tabs" aria-label="Other panels" title="Other panels">
              +{before + after} <ChevronDown size={13} aria-hidden />
            </button>
          }
        />
      )}
    </div>
  );
}
