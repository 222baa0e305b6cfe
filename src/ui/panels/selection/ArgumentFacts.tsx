import type { ReactNode } from 'react';
import { formatCount } from '../../../model/quantities';
import { flatArguments, formatArgument, parseArguments } from '../../../model/spanArguments';

const MOST_ARGUMENTS = 200;
const LONGEST_VALUE = 4000;
/** A longer value goes below its key. */
const LONGEST_BESIDE = 28;

/** `text` is a span's arguments as JSON. */
export function ArgumentFacts({ text }: { text: string }): ReactNode {
  const all = flatArguments(parseArguments(text));
  return (
    <section className="facts arguments">
      <h3>Arguments</h3>
      <dl>
        {all.slice(0, MOST_ARGUMENTS).map(([key, value], place) => {
          const shown = formatArgument(value);
          return (
            // biome-ignore lint/suspicious/noArrayIndexKey: a key with a dot in it can equal a nested one
            <div key={place} className={shown.length > LONGEST_BESIDE ? 'stacked' : undefined}>
              <dt className="clip" title={key}>
                {key}
              </dt>
              <dd>{shown.length > LONGEST_VALUE ? `${shown.slice(0, LONGEST_VALUE)}…` : shown}</dd>
            </div>
          );
        })}
      </dl>
      {all.length > MOST_ARGUMENTS && <p className="muted">and {formatCount(all.length - MOST_ARGUMENTS)} more</p>}
    </section>
  );
}
