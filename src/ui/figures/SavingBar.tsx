import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { useSaving } from './saving';

/** How far a long table is, or why a file could not be made. */
export function SavingBar(): ReactNode {
  const { running, error } = useSaving();
  if (!running && !error) return null;
  return (
    <div
      className={error ? 'corner-bar saving-bar' : 'corner-bar saving-bar working'}
      role={error ? 'alert' : 'status'}
    >
      <span>{error ?? `Saving ${running?.name}`}</span>
      {!error && <progress aria-label="Rows written" value={running?.fraction} />}
      <button
        type="button"
        className="icon-button"
        aria-label={error ? 'Dismiss' : 'Stop saving'}
        onClick={() => (error ? useSaving.setState({ error: undefined }) : running?.stop())}
      >
        <X size={14} />
      </button>
    </div>
  );
}
