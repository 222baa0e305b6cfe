import { type ReactNode, useEffect, useLayoutEffect, useRef } from 'react';
import { create } from 'zustand';

interface Tip {
  x: number;
  y: number;
  content: ReactNode;
}

const useTip = create<{ tip?: Tip }>(() => ({}));

export function showTip({ clientX, clientY }: { clientX: number; clientY: number }, content: ReactNode): void {
  useTip.setState({ tip: content ? { x: clientX, y: clientY, content } : undefined });
}

export function hideTip(): void {
  if (useTip.getState().tip) useTip.setState({ tip: undefined });
}

const GAP = 14;

/** The page's one tooltip, beside the pointer and inside the window. */
export function Tooltip(): ReactNode {
  const { tip } = useTip();
  const box = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (!tip || !box.current) return;
    const { offsetWidth, offsetHeight, style } = box.current;
    const x = tip.x + GAP + offsetWidth < innerWidth ? tip.x + GAP : Math.max(0, tip.x - GAP - offsetWidth);
    const y = tip.y + GAP + offsetHeight < innerHeight ? tip.y + GAP : Math.max(0, tip.y - GAP - offsetHeight);
    style.transform = `translate(${Math.round(x)}px, ${Math.round(y)}px)`;
  }, [tip]);
  // A tip that a tap brought up has no pointer to leave with.
  useEffect(() => {
    addEventListener('touchstart', hideTip, { capture: true, passive: true });
    return () => removeEventListener('touchstart', hideTip, { capture: true });
  }, []);
  return tip ? (
    <div ref={box} className="tooltip" role="tooltip">
      {tip.content}
    </div>
  ) : null;
}

/** A tooltip's usual content: a heading, perhaps with its colour, and lines of detail. */
export function TipText({
  title,
  colour,
  lines,
}: {
  title: string;
  colour?: string;
  lines: (string | false | undefined)[];
}): ReactNode {
  return (
    <>
      <strong>
        {colour && <i className="swatch" style={{ background: colour }} />}
        {title}
      </strong>
      <div className="tooltip-lines">{lines.filter(Boolean).join('\n')}</div>
    </>
  );
}
