import { lazy, type ReactNode, Suspense, startTransition, useDeferredValue, useEffect, useRef, useState } from 'react';
import { Group, Panel, type PanelImperativeHandle, type PanelProps, Separator } from 'react-resizable-panels';
import { Aside, Contained } from '../controls/Contained';
import { Drawer } from '../panels/Drawer';
import { PANELS } from '../panels/registry';
import { useIsPhone } from '../phone/isPhone';
import { stopWaitingForTimeline, useApp, useTrace } from '../state/store';
import { useStructureDetection } from '../state/structure';
import { stepIndex } from '../story/presenting';
import { SidePane } from '../story/SidePane';
import { Timeline } from '../timeline/Timeline';
import { WithoutTime } from './WithoutTime';

const PhoneWorkspace = lazy(() => import('../phone/PhoneWorkspace'));

const TAB_BAR_HEIGHT = 37;

interface FoldingProps extends PanelProps {
  flag: 'drawerOpen' | 'findingsOpen';
  /** While it is given, it takes the place of the size that the user chose. */
  lentSize?: string;
}

/** A pane that a command, or dragging its edge, folds away. */
function FoldingPanel({ flag, lentSize, children, ...props }: FoldingProps): ReactNode {
  const isOpen = useApp((state) => state[flag]);
  const panel = useRef<PanelImperativeHandle>(null);
  // The timeline mounts first, so that a trace does not appear in one long task.
  const content = useDeferredValue(children, null);
  // The library's own `expand` fails once the room has changed around a folded pane, as it does for a presentation.
  const chosenSize = useRef(props.defaultSize ?? '50%');
  useEffect(() => {
    if (isOpen) panel.current?.resize(lentSize ?? chosenSize.current);
    else panel.current?.collapse();
  }, [isOpen, lentSize]);
  const onResize: PanelProps['onResize'] = ({ inPixels, asPercentage }, _, before) => {
    if (!before) return;
    const isFolded = panel.current?.isCollapsed();
    if (!isFolded && !lentSize)
      chosenSize.current = props.groupResizeBehavior === 'preserve-pixel-size' ? inPixels : `${asPercentage}%`;
    useApp.setState({ [flag]: !isFolded });
  };
  return (
    <Panel {...props} inert={!isOpen && !props.collapsedSize} collapsible panelRef={panel} onResize={onResize}>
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
  return PANELS.map(
    ({ id, title, applies, OnTimeline }) =>
      isDrawn &&
      OnTimeline &&
      applies(info) && (
        <Aside key={id} what={`What ${title} draws on the timeline`}>
          <OnTimeline />
        </Aside>
      ),
  );
}

const TIMELINE = (
  <Contained onError={stopWaitingForTimeline}>
    <Timeline>
      <PanelsOnTimeline />
    </Timeline>
  </Contained>
);

function WithTime(): ReactNode {
  // A step that opens a panel is about that panel.
  const lentSize = useApp(stepIndex) === undefined ? undefined : '50%';
  return (
    <Group orientation="vertical">
      <Panel id="timeline" minSize={210}>
        {TIMELINE}
      </Panel>
      <Separator className="separator" aria-label="Height of the panels" />
      <FoldingPanel
        id="drawer"
        flag="drawerOpen"
        lentSize={lentSize}
        defaultSize="41%"
        minSize={170}
        collapsedSize={TAB_BAR_HEIGHT}
      >
        <Drawer />
      </FoldingPanel>
    </Group>
  );
}

function Panes(): ReactNode {
  const { info } = useTrace();
  return (
    <Group orientation="horizontal">
      <Panel id="views" minSize={320}>
        {info.timeAxis === 'none' ? <WithoutTime /> : <WithTime />}
      </Panel>
      <Separator className="separator" aria-label="Width of the findings" />
      <FoldingPanel
        id="findings"
        flag="findingsOpen"
        defaultSize={innerWidth < 1200 ? 240 : 300}
        minSize={220}
        maxSize="45%"
        groupResizeBehavior="preserve-pixel-size"
      >
        <SidePane />
      </FoldingPanel>
    </Group>
  );
}

export function Workspace(): ReactNode {
  const isPhone = useIsPhone();
  // React renders a change of the store in one task, and a transition in slices.
  const [hasPanes, setHasPanes] = useState(false);
  useEffect(() => startTransition(() => setHasPanes(true)), []);
  return (
    <main className="workspace">
      <StructureDetection />
      <Suspense>{hasPanes && (isPhone ? <PhoneWorkspace timeline={TIMELINE} /> : <Panes />)}</Suspense>
    </main>
  );
}
