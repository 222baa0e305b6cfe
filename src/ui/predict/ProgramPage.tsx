/** In place of the workspace, for a program that gave no trace: why, and its source. */

import { type ReactNode, useEffect, useMemo, useState } from 'react';
import { isSourceName } from '../../engine/api';
import type { Refusal, Slice, SourceFile } from '../../model/prediction';
import { formatCount } from '../../model/quantities';
import { legible } from '../../model/sourceText';
import { LineFacts } from '../panels/source/LineFacts';
import { LineLink } from '../panels/source/lineLinks';
import { WorthPinning } from '../panels/source/PinControls';
import { SourceView } from '../panels/source/SourceView';
import { currentView, engine, ignoreFailure, type OpenProgram, useApp, useView } from '../state/store';
import { requestOf } from './settings';

const MOST_PLACES = 200;

const TITLES: Record<Refusal['kind'], string> = {
  source: 'The program cannot be run as given',
  unsupported: 'The communication depends on something that is not supported',
  deadlock: 'Deadlock',
  abort: 'The program gives up',
  fault: 'The program fails',
  limit: 'The run is past a limit',
};

/** A run that was stopped leaves no slice. One that may take a single step does. */
function useSlice({ files, failure }: OpenProgram): Slice | undefined {
  const [found, setFound] = useState<{ failure?: object; slice?: Slice }>();
  useEffect(() => {
    if (failure?.refusal) return;
    const asking = new AbortController();
    const [inputs, settings] = requestOf(files, currentView());
    engine
      .count(inputs, { ...settings, ranks: 1, maxSteps: 1 }, { signal: asking.signal })
      .then((result) => setFound({ failure, slice: ('refusal' in result ? result : result.prediction).slice }))
      .catch(ignoreFailure);
    return () => asking.abort();
  }, [files, failure]);
  return failure?.slice ?? (found?.failure === failure ? found?.slice : undefined);
}

function unsliced(files: SourceFile[], named: string[]): Slice {
  const isC = (path: string) => /\.[ch]$/i.test(path);
  return {
    files: files
      .filter(({ path }) => isSourceName(path) || named.includes(path))
      .map((file) => ({
        ...file,
        text: legible(file.text),
        language: isC(file.path) ? 'c' : /\.(f|for|ftn|f77)$/i.test(file.path) ? 'fixedFortran' : 'fortran',
        statements: [],
      })),
    links: [],
    statementCount: 0,
    keptCount: 0,
    costlyConditions: [],
  };
}

function Why({ refusal }: { refusal?: Refusal }): ReactNode {
  if (!refusal)
    return (
      <section role="status">
        <h1>Stopped</h1>
        <p>Try fewer ranks or smaller arguments, or pin a condition that keeps the numerical work.</p>
      </section>
    );
  const { kind, message, places } = refusal;
  return (
    <section role="alert">
      <h1>{TITLES[kind]}</h1>
      <p>{message}</p>
      <ul>
        {places.slice(0, MOST_PLACES).map((place) => (
          <li key={`${place.file}:${place.line}:${place.message}`}>
            <LineLink at={place} /> {place.message}
          </li>
        ))}
      </ul>
      {places.length > MOST_PLACES && <p>And {formatCount(places.length - MOST_PLACES)} more places.</p>}
    </section>
  );
}

function Failure({ program }: { program: OpenProgram }): ReactNode {
  const { files, failure } = program;
  const places = failure?.refusal?.places;
  const sliced = useSlice(program);
  const slice = useMemo(
    () => sliced ?? unsliced(files, places?.map(({ file }) => file) ?? []),
    [sliced, files, places],
  );
  const chosen = useView('source');
  // A line that was chosen before the run should not hide the one that is blamed.
  const [before] = useState(chosen);
  const at = (chosen === before && places?.[0]) || chosen || slice.costlyConditions[0];
  const kind = failure?.refusal?.kind ?? 'limit';
  return (
    <main className="program source">
      <div className="side left">
        <Why refusal={failure?.refusal} />
        {(kind === 'limit' || kind === 'unsupported') && <WorthPinning slice={slice} />}
      </div>
      <SourceView {...{ slice, at }} blamed={places} />
      {sliced && <LineFacts {...{ slice, at }} />}
    </main>
  );
}

export function ProgramPage(): ReactNode {
  const program = useApp((state) => state.program);
  return program && <Failure key={JSON.stringify(program.failure?.refusal)} program={program} />;
}
