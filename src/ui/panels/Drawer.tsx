import { ChevronsDown, ChevronsUp } from 'lucide-react';
import { Tabs } from 'radix-ui';
import type { ReactNode } from 'react';
import { refusalOf } from '../../model/excerptLimits';
import { Contained } from '../controls/Contained';
import { WithinExcerpt } from '../excerpt/WithinExcerpt';
import { CommandButton } from '../shell/Header';
import { setView, useApp, useTrace, useView } from '../state/store';
import { useViolations } from './clocks/AlignOffer';
import { PANELS } from './registry';
import { ScopeSelect } from './ScopeSelect';
import './panels.css';

/** The panels that an input with no time axis can have. They then fill the page. */
const TIMELESS = ['traffic', 'placement'];
/** The first of these that applies stands in for the iterations of a run that has none. */
const WITHOUT_LOOP = ['profile', 'events'];

const bringIntoSight = (tab: HTMLElement | null): void =>
  void tab?.scrollIntoView({ block: 'nearest', inline: 'nearest' });

/** The tabs below the timeline. A panel starts its work only once the timeline is drawn. */
export function Drawer({
  isShown,
}: {
  /** Where the layout decides this, and not the user. */ isShown?: boolean;
}): ReactNode {
  const { info } = useTrace();
  const hasTime = info.timeAxis !== 'none';
  const [tab, isOpen, isDrawn] = [
    useView('tab'),
    useApp((state) => isShown ?? state.drawerOpen) || !hasTime,
    useApp((state) => state.isDrawn),
  ];
  const hasNoLoop = useApp((state) => state.structure.value?.loops.length === 0);
  // Whether the Clocks tab applies may be known only once they are counted.
  useViolations();
  const panels = PANELS.filter(({ id, applies }) => applies(info) && (hasTime || TIMELESS.includes(id)));
  const firstUseful = panels.find((panel) => !refusalOf(info, panel.id)) ?? panels[0];
  const wanted = tab ? [tab] : hasNoLoop && firstUseful.id === 'iterations' ? WITHOUT_LOOP : [];
  const { id, Body, Controls } = panels.find((panel) => wanted.includes(panel.id)) ?? firstUseful;
  return (
    <Tabs.Root className="drawer" value={id} onValueChange={(chosen) => setView({ tab: chosen })}>
      <div className="tab-bar">
        <div className="tab-rows">
          <Tabs.List className="tabs" aria-label="Panels">
            {panels.map((panel) => (
              <Tabs.Trigger
                key={panel.id}
                value={panel.id}
                ref={panel.id === id ? bringIntoSight : undefined}
                onClick={() => useApp.setState({ drawerOpen: true })}
              >
                {panel.title}
              </Tabs.Trigger>
            ))}
          </Tabs.List>
          <div className="toolbar">
            {isOpen && isDrawn && Controls && <Controls />}
            {hasTime && <ScopeSelect />}
          </div>
        </div>
        <div className="toolbar">
          {hasTime && <CommandButton name="toggleDrawer" icon={isOpen ? ChevronsDown : ChevronsUp} />}
        </div>
      </div>
      <Tabs.Content className="panel" value={id} hidden={!isOpen}>
        <Contained key={id}>
          {isOpen && isDrawn && (
            <WithinExcerpt panel={id}>
              <Body />
            </WithinExcerpt>
          )}
        </Contained>
      </Tabs.Content>
    </Tabs.Root>
  );
}
