import type { ReactNode } from 'react';
import { useTrace } from '../state/store';
import { useNameColour } from '../theme/colourBy';

/** A name with the colour that the timeline gives it. */
export function NameLabel({ name }: { name: number }): ReactNode {
  const { text } = useTrace().info.names[name];
  return (
    <span className="name-label" title={text}>
      <i className="swatch" style={{ background: useNameColour()(name) }} />
      <span className="clip">{text}</span>
    </span>
  );
}
