import type { ReactNode } from 'react';

export function Logo({ size }: { size: number }): ReactNode {
  return (
    <svg width={size} height={size} viewBox="0 0 20 20" fill="var(--accent)" aria-hidden>
      {[0.35, 0.65, 1].map((opacity, i) => (
        <rect key={opacity} x={1 + 6.75 * i} y={3} width={4.5} height={14} rx={1.2} opacity={opacity} />
      ))}
    </svg>
  );
}
