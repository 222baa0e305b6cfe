import { type ReactNode, useDeferredValue, useEffect, useRef } from 'react';
import { Group, Panel, type PanelImperativeHandle, type PanelProps, Separator } from 'react-resizable-panels';
import { Contained } from '../controls/Contained';
import { Drawer } from '../panels/Drawer';
import { PANELS } from '../panels/registry';
import { useApp, useTrace } from '../state/store';
import { useStructureDetection } from '../state/structure';
import { SidePane } from '../story/SidePane';
import { Timeline } from '../timeline/Timeline';
import { WithoutTime } from './WithoutTime';

const TAB_BAR_HEIGHT = 37;

/** A pane that a command, or dragging its edge, folds away. */
function FoldingPanel({ flag, children, ...props }: PanelProps & { flag: 'drawerOpen' | 'findingsOpen' }): ReactNode {
  const isOpen = useApp((state) => state[flag]);
  const panel = useRef<PanelImperativeHandle>(null);
  // The timeline mounts first, so that a trace does not appear in one long task.
  const content = useDeferredValue(children, null);
  useEffect(() => {
    if (panel.current?.isCollapsed() === isOpen) panel.current[isOpen ? 'expand' : 'collapse']();
  }, [isOpen]);
  return (
    <Panel
      {...props}
      collapsible
      panelRef={panel}
      onResize={(_, __, before) => before && useApp.setState({ [flag]: !panel.current?.isCollapsed() })}
    >
      <Contained>{content}</Contained>
    </Panel>
  );
}

function StructureDetection(): ReactNode {
  useStructureDetection();
  return null;
}

function PanelsOnTimeline(): ReactNode {
  const { info } = useTrace();
  const isDrawn = useApp((state) => state.isDrawn);
  return PANELS.map(({ id, applies, OnTimeline }) => isDrawn && OnTimeline && applies(info) && <OnTimeline key={id} />);
}

function WithTime(): ReactNode {
  return (
    <Group orientation="vertical">
      <Panel id="timeline" minSize={210}>
        <Contained>
          <Timeline>
            <PanelsOnTimeline />
          </Timeline>
        </Contained>
      </Panel>
      <Separator className="separator" aria-label="Height of the panels" />
      <FoldingPanel id="drawer" flag="drawerOpen" defaultSize="41%" minSize={170} collapsedSize={TAB_BAR_HEIGHT}>
        <Drawer />
      </FoldingPanel>
    </Group>
  );
}

export function Workspace(): ReactNode {
  const { info } = useTrace();
  return (
    <main className="workspace">
      <StructureDetection />
      <Group orientation="horizontal">
        <Panel id="views" minSize={320}>
          {info.timeAxis === 'none' ? <WithoutTime /> : <WithTime />}
        </Panel>
        <Separator className="separator" aria-label="Width of the findings" />
        <FoldingPanel
          id="findings"
          flag="findingsOpen"
          defaultSize={300}
          minSize={220}
          maxSize="45%"
          groupResizeBehavior="preserve-pixel-size"
        >
          <SidePane />
        </FoldingPanel>
      </Group>
    </main>
  );
}
