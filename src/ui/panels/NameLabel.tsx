import type { ReactNode } from 'react';
import { groupOfName } from '../state/lens';
import { useTrace } from '../state/store';
import { useNameColour } from '../theme/colourBy';

interface Props {
  name: number;
  isGrouped?: boolean;
  shownAs?: string;
}

/** A name with the colour that the timeline gives it. With `isGrouped`, one in a group stands for all of that group. */
export function NameLabel({ name, isGrouped, shownAs }: Props): ReactNode {
  const { info } = useTrace();
  const [own, group] = [info.names[name].text, groupOfName(info, name)];
  const text = shownAs ?? (group === undefined ? own : isGrouped ? group : `${own} (${group})`);
  return (
    <span className="name-label" title={text}>
      <i className="swatch" style={{ background: useNameColour()(name) }} />
      <span className="clip">{text}</span>
    </span>
  );
}
