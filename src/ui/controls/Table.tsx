import { Download } from 'lucide-react';
import { type ReactNode, type TableHTMLAttributes, useEffect, useRef } from 'react';
import { type SheetSource, savables, saveTable } from '../figures/saving';
import { moveInTable } from './tableKeys';

interface Savable {
  label: string;
  /** All of its rows, also those out of sight. */
  sheet: SheetSource;
}

/** Stands before a table, or before the heading of a list, and also puts that in the Export menu. */
export function SaveAsCsv({ label, sheet }: Savable): ReactNode {
  const element = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const own = element.current as HTMLElement;
    savables.set(own, { label, sheet });
    return () => void savables.delete(own);
  }, [label, sheet]);
  return (
    <div ref={element} className="save-table">
      <button
        type="button"
        className="icon-button"
        aria-label="Save as CSV"
        title="Save as CSV"
        onClick={() => void saveTable(label, sheet)}
      >
        <Download size={12} />
      </button>
    </div>
  );
}

/** A table that can be saved as CSV. */
export function Table({ label, sheet, ...table }: Savable & TableHTMLAttributes<HTMLTableElement>): ReactNode {
  return (
    <>
      <SaveAsCsv {...{ label, sheet }} />
      <table aria-label={label} onKeyDown={moveInTable} {...table} />
    </>
  );
}
