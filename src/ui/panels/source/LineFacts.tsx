import type { ReactNode } from 'react';
import type { ChainLink, Slice, SourceLine, Tie } from '../../../model/prediction';
import { formatCount } from '../../../model/quantities';
import { describeLine, showLine } from './lineLinks';
import { chainOf, fileOf, type Look, lookOf, statementAt, textAt } from './listing';
import { PinControls } from './PinControls';

const MOST_LINKS = 100;

const FATES: Record<Look, [verdict: string, meaning?: string]> = {
  dropped: ['dropped', 'Nothing that it does can reach a peer, a size or a tag, so it is not run.'],
  aside: ['run aside', 'It does not bear on the communication.'],
  kept: ['kept'],
  call: ['an MPI call', 'It is logged without its data.'],
  marked: ['a marked call', 'Later communication depends on its data, so that is carried.'],
};

const TIES: Record<Tie, (name?: string) => string> = {
  mpi: (name) => `calls ${name ?? 'MPI'}`,
  check: () => 'is a check that can end the program',
  size: (name) => `gives the size of ${name ?? 'an array'}`,
  data: (name) => `sets ${name ?? 'a value'}, used by`,
  control: () => 'decides whether this runs:',
  call: () => 'leads to',
  message: () => 'sends the data for',
};

function Chain({ slice, chain }: { slice: Slice; chain: ChainLink[] }): ReactNode {
  const skipped = Math.max(0, chain.length - MOST_LINKS);
  return (
    <ol className="chain" aria-label="Why it is kept">
      {chain.toSpliced(MOST_LINKS - 1, skipped).map((link, i) => (
        <li key={`${link.file}:${link.line}:${link.next}`}>
          {skipped > 0 && i === MOST_LINKS - 1 && <p className="muted">{formatCount(skipped)} more, and then</p>}
          <button
            type="button"
            className="side-item"
            title={`${link.file}:${link.line}`}
            onClick={() => showLine(link)}
          >
            <code className="clip">{textAt(slice, link)}</code>
            <span className="link">{describeLine(link)}</span>{' '}
            <span className="muted">{TIES[link.tie](link.name)}</span>
          </button>
        </li>
      ))}
    </ol>
  );
}

/** Why the chosen line is kept or dropped. `children` say what it does in a trace. */
export function LineFacts({ slice, at, children }: { slice: Slice; at?: SourceLine; children?: ReactNode }): ReactNode {
  const statement = statementAt(slice, at);
  const [verdict, meaning] = statement ? FATES[lookOf(statement)] : ['not a statement that runs'];
  const chain = statement ? chainOf(slice, statement) : [];
  return (
    <section className="side right" aria-label="The chosen line">
      {at?.line && fileOf(slice, at) ? (
        <>
          <h3>
            Line {at.line} is {verdict}
          </h3>
          {meaning && <p className="muted">{meaning}</p>}
          <PinControls key={`${at.file}:${at.line}`} {...{ slice, at }} />
          {(chain.length > 1 || chain[0]?.tie !== 'mpi') && <Chain {...{ slice, chain }} />}
          {children}
        </>
      ) : (
        <p className="muted">
          Choose a line to see why it is kept and which messages it makes, or to pin its condition.
        </p>
      )}
    </section>
  );
}
