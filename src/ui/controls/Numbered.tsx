import type { ReactNode } from 'react';

/** A name that, short of room, keeps the number at its end: `OMP th… 12`. It is read out in two parts, so its parent needs a label. */
export function Numbered({ text }: { text: string }): ReactNode {
  const tail = /\s?\d{1,6}$/.exec(text)?.[0] ?? '';
  return (
    <span className="numbered">
      <span className="clip">{text.slice(0, text.length - tail.length)}</span>
      {tail}
    </span>
  );
}
