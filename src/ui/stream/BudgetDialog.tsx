import { type FormEvent, type ReactNode, useState } from 'react';
import { closeDialog, Dialog } from '../controls/Dialog';
import { currentOpening, openTrace } from '../state/session';
import { currentView, useApp } from '../state/store';
import { DEFAULT_BUDGET_BYTES, LEAST_BUDGET_BYTES, memoryBudget, setMemoryBudget } from './budget';
import './stream.css';

export default function BudgetDialog(): ReactNode {
  const [gigabytes, setGigabytes] = useState(String(memoryBudget() / 1e9));
  const source = useApp(({ trace }) => (trace?.streamed ? currentOpening() : undefined));
  const save = (event: FormEvent) => {
    event.preventDefault();
    setMemoryBudget(Number(gigabytes) * 1e9);
    closeDialog();
    if (source) void openTrace(source, currentView());
  };
  return (
    <Dialog title="Memory budget">
      <form className="budget" onSubmit={save}>
        <p>
          A Paraver or OTF2 trace that would take more is streamed: you get the whole run’s overview, profile, matrix
          and loops, and one window at a time. A trace in another format is refused.
        </p>
        <label>
          <input
            type="number"
            className="field"
            required
            min={LEAST_BUDGET_BYTES / 1e9}
            step="any"
            value={gigabytes}
            onChange={({ target }) => setGigabytes(target.value)}
          />{' '}
          GB for a trace
        </label>
        <footer>
          <span className="muted">The default is {DEFAULT_BUDGET_BYTES / 1e9} GB.</span>
          <button type="button" className="button" onClick={closeDialog}>
            Cancel
          </button>
          <button type="submit" className="button primary">
            {source ? 'Save and open again' : 'Save'}
          </button>
        </footer>
      </form>
    </Dialog>
  );
}
