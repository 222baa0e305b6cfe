import { Info } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import { NO_TIME_AXIS } from '../../model/traffic';
import { Contained } from '../controls/Contained';
import { Drawer } from '../panels/Drawer';
import { useApp, useTrace } from '../state/store';
import './withoutTime.css';

/** An input with no time axis gives the timeline's room to the panels, and a line says why. */
export function WithoutTime(): ReactNode {
  const trace = useTrace();
  // biome-ignore lint/correctness/useExhaustiveDependencies: each new trace starts out as not drawn
  useEffect(() => useApp.setState({ isDrawn: true }), [trace]);
  return (
    <div className="without-time">
      <p role="note">
        <Info size={14} aria-hidden />
        {NO_TIME_AXIS}. The timeline, iterations, profile, waits, scopes and cuts need a trace of the run.
      </p>
      <Contained>
        <Drawer />
      </Contained>
    </div>
  );
}
