import { Download } from 'lucide-react';
import { type ReactNode, type TableHTMLAttributes, useEffect, useRef } from 'react';
import { type SheetSource, savables, saveTable } from '../figures/saving';

interface Props extends TableHTMLAttributes<HTMLTableElement> {
  label: string;
  /** All of its rows, also those out of sight. */
  sheet: SheetSource;
}

/** A table that can be saved as CSV. */
export function Table({ label, sheet, ...table }: Props): ReactNode {
  const element = useRef<HTMLTableElement>(null);
  useEffect(() => {
    const own = element.current as HTMLElement;
    savables.set(own, { label, sheet });
    return () => void savables.delete(own);
  }, [label, sheet]);
  return (
    <>
      <div className="save-table">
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
      <table ref={element} aria-label={label} {...table} />
    </>
  );
}
