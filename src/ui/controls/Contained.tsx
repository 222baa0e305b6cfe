import { Component, type ReactNode } from 'react';
import type { Answer } from '../state/store';

/** A part of the page that fails says so, and leaves the rest working. */
export class Contained extends Component<{ children: ReactNode }, { error?: Error }> {
  override state: { error?: Error } = {};

  static getDerivedStateFromError(error: Error): { error: Error } {
    return { error };
  }

  override render(): ReactNode {
    return this.state.error ? (
      <Placeholder>This part could not be drawn: {this.state.error.message}</Placeholder>
    ) : (
      this.props.children
    );
  }
}

export function Placeholder({ children }: { children: ReactNode }): ReactNode {
  return <div className="placeholder">{children}</div>;
}

/** Shows an answer once there is one, and dims it while a newer one is on its way. */
export function Awaited<T>({ answer, children }: { answer: Answer<T>; children(value: T): ReactNode }): ReactNode {
  if (answer.error) return <Placeholder>{answer.error}</Placeholder>;
  return (
    <div className="awaited" aria-busy={answer.pending}>
      {answer.value === undefined ? (
        <Placeholder>{answer.pending && <span className="working">Working…</span>}</Placeholder>
      ) : (
        children(answer.value)
      )}
    </div>
  );
}
