import { ChevronsDown, ChevronsUp } from 'lucide-react';
import { Tabs } from 'radix-ui';
import type { ReactNode } from 'react';
import type { TraceInfo } from '../../engine/api';
import { refusalOf } from '../../model/excerptLimits';
import { Aside, Contained } from '../controls/Contained';
import { WithinExcerpt } from '../excerpt/WithinExcerpt';
import { CommandButton } from '../shell/Header';
import { setView, useApp, useTrace, useView } from '../state/store';
import { useViolations } from './clocks/AlignOffer';
import { ScopeSelect } from './ScopeSelect';
import { panelsOf } from './shown';
import { TabList } from './TabList';
import './panels.css';

/** The first of these that applies stands in for the iterations of a run that has none. */
const withoutLoop = ({ tracks, trackOfName }: TraceInfo): string[] =>
  trackOfName.some((track) => tracks[track]?.role === 'sampled') ? ['flame'] : ['profile', 'events'];

/** The tabs below the timeline. A panel starts its work only once the timeline is drawn. */
export function Drawer({
  isShown,
}: {
  /** Where the layout decides this, and not the user. */ isShown?: boolean;
}): ReactNode {
  const { info, runs } = useTrace();
  const hasTime = info.timeAxis !== 'none';
  const [tab, isOpen, isDrawn] = [
    useView('tab'),
    useApp((state) => isShown ?? state.drawerOpen) || !hasTime,
    useApp((state) => state.isDrawn),
  ];
  const hasNoLoop = useApp((state) => state.structure.value?.loops.length === 0);
  // Whether the Clocks tab applies may be known only once they are counted.
  useViolations();
  const panels = panelsOf({ info, runs });
  const firstUseful = panels.find((panel) => !refusalOf(info, panel.id)) ?? panels[0];
  const chosen = tab ?? (runs.length > 1 ? 'compare' : undefined);
  const wanted = chosen ? [chosen] : hasNoLoop && firstUseful.id === 'iterations' ? withoutLoop(info) : [];
  const { id, Body, Controls } = panels.find((panel) => wanted.includes(panel.id)) ?? firstUseful;
  return (
    <Tabs.Root className="drawer" value={id} onValueChange={(tab) => setView({ tab })}>
      <div className="tab-bar">
        <div className="tab-rows">
          <TabList panels={panels} open={id} />
          <div className="toolbar">
            {isOpen && isDrawn && Controls && (
              <Aside key={id} what="This panel’s settings">
                <Controls />
              </Aside>
            )}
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
