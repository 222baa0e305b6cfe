import { Component, type ReactNode, Suspense } from 'react';
import { isMishap } from '../../engine/api';
import { askFailedAgain, needsReload } from '../state/retry';
import { type Answer, useApp } from '../state/store';

interface ContainedProps {
  children: ReactNode;
  onError?(error: Error): void;
  /** It has no room of its own to say that it failed. */
  isSilent?: boolean;
}

/** A part of the page that fails says so, and leaves the rest working. */
export class Contained extends Component<ContainedProps, { error?: Error }> {
  override state: { error?: Error } = {};

  static getDerivedStateFromError(error: Error): { error: Error } {
    return { error };
  }

  override componentDidCatch(error: Error): void {
    this.props.onError?.(error);
  }

  override render(): ReactNode {
    const { error } = this.state;
    if (!error) return this.props.children;
    if (this.props.isSilent) return null;
    return (
      <Placeholder>
        This part could not be drawn. {error.message}
        <WayOn error={error.message} again={() => this.setState({ error: undefined })} />
      </Placeholder>
    );
  }
}

export function tellOfFailure(what: string, { message }: Error): void {
  useApp.setState({ error: `${what} could not be shown. ${message}` });
}

interface AsideProps extends Omit<ContainedProps, 'isSilent'> {
  /** The subject of the sentence that says it failed. */
  what: string;
  fallback?: ReactNode;
}

/** A bar, a switch or a dialog, which may load on first use. If it fails it is left out, and a notice says so. */
export function Aside({ what, fallback, onError, children }: AsideProps): ReactNode {
  const tell = (error: Error) => {
    tellOfFailure(what, error);
    onError?.(error);
  };
  return (
    <Contained isSilent onError={tell}>
      <Suspense fallback={fallback}>{children}</Suspense>
    </Contained>
  );
}

/** The button that goes with an error, if anything can be done about it. */
export function WayOn({ error, again }: { error: string; again?(): void }): ReactNode {
  const [label, run] = needsReload(error) ? ['Reload', () => location.reload()] : ['Try again', again];
  return (
    run && (
      <button type="button" className="button" onClick={() => run()}>
        {label}
      </button>
    )
  );
}

export function Placeholder({ children }: { children: ReactNode }): ReactNode {
  return <div className="placeholder">{children}</div>;
}

/** Shows an answer once there is one, and dims it while a newer one is on its way. */
export function Awaited<T>({ answer, children }: { answer: Answer<T>; children(value: T): ReactNode }): ReactNode {
  if (answer.error)
    return (
      <Placeholder>
        {answer.error}
        <WayOn error={answer.error} again={isMishap(answer.error) ? askFailedAgain : undefined} />
      </Placeholder>
    );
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
