import { Pin as PinIcon, Play, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { MOST_PREDICTED_RANKS } from '../../engine/api';
import type { Pin } from '../../model/prediction';
import { choiceOf, type RunChoice } from '../../share/settings/prediction';
import { describeLine } from '../panels/source/lineLinks';
import { describeOutcome } from '../panels/source/PinControls';
import { useApp, useView } from '../state/store';
import { pinLine, runWith } from './run';
import { faultyDefine } from './settings';
import './predict.css';

function PinChip({ pin }: { pin: Pin }): ReactNode {
  return (
    <button
      type="button"
      className="chip"
      title={`Remove the pin of ${pin.file}:${pin.line}`}
      onClick={() => pinLine(pin)}
    >
      <PinIcon size={12} aria-hidden />
      <span className="clip">
        {describeLine(pin)}: {describeOutcome(pin.outcome)}
      </span>
      <X size={12} aria-hidden />
    </button>
  );
}

function Form({ choice }: { choice: RunChoice }): ReactNode {
  const [typed, setTyped] = useState({ ...choice, ranks: String(choice.ranks) });
  const [showsAll, setShowsAll] = useState(false);
  const pins = useView('pins');
  const field = (key: Exclude<keyof RunChoice, 'pins'>, placeholder?: string) => ({
    value: typed[key],
    placeholder,
    spellCheck: false,
    autoCapitalize: 'off',
    onChange: ({ target }: { target: { value: string } }) => setTyped({ ...typed, [key]: target.value }),
  });
  const faulty = faultyDefine(typed.defines);
  const hidden = [choice.includes && 'folders', choice.stdin && 'input'].filter(Boolean).join(', ');
  return (
    <form
      className={showsAll ? 'run-bar all' : 'run-bar'}
      aria-label="Run the program"
      onSubmit={(event) => {
        event.preventDefault();
        runWith({ ...typed, pins, ranks: Number(typed.ranks) });
      }}
    >
      <label>
        Ranks <input type="number" className="count" required min={1} max={MOST_PREDICTED_RANKS} {...field('ranks')} />
      </label>
      <label className="wide">
        Arguments <input {...field('args', 'after the program’s name')} />
      </label>
      <label className="wide">
        Defines
        <input
          ref={(input) => input?.setCustomValidity(faulty ? `“${faulty}” is not NAME or NAME=VALUE.` : '')}
          {...field('defines', 'NAME=VALUE …')}
        />
      </label>
      <button type="submit" className="button primary">
        <Play size={13} aria-hidden /> Predict
      </button>
      <button type="button" className="link" aria-expanded={showsAll} onClick={() => setShowsAll(!showsAll)}>
        {showsAll ? 'Less' : hidden ? `More (${hidden})` : 'More'}
      </button>
      {pins.map((pin) => (
        <PinChip key={`${pin.file}:${pin.line}:${pin.outcome}`} pin={pin} />
      ))}
      {showsAll && (
        <div className="run-more">
          <label className="wide">
            Include folders <input {...field('includes', 'among the files given')} />
          </label>
          <label className="wide">
            Standard input <textarea rows={2} {...field('stdin', 'what rank 0 reads')} />
          </label>
        </div>
      )}
    </form>
  );
}

/** The form starts anew from each run's settings. */
export function RunBar(): ReactNode {
  const choice = useApp(({ view }) => JSON.stringify({ ...choiceOf(view), pins: [] }));
  return <Form key={choice} choice={JSON.parse(choice)} />;
}
