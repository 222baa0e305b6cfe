import type { ReactNode } from 'react';
import { formatTags, parseBytes, parseTags } from '../../model/messageFilter';
import { counted } from '../../model/quantities';
import { Field } from '../controls/Field';
import { arrowFilterOf } from '../state/lens';
import { setView, useApp, useView } from '../state/store';
import { useAnalysis } from '../state/useAnalysis';

function SizeField({ label, setting }: { label: string; setting: 'leastBytes' | 'mostBytes' }): ReactNode {
  const commit = (text: string) => {
    if (text.trim() !== '' && parseBytes(text) === undefined) return false;
    return setView({ [setting]: parseBytes(text) });
  };
  return (
    <div>
      <span className="muted">{label}</span>
      <Field
        label={label}
        placeholder="any"
        title="As 512, 64 kB or 1 MiB"
        value={String(useView(setting) ?? '')}
        onCommit={commit}
      />
    </div>
  );
}

export function MessageFields({ hasMessages }: { hasMessages: boolean }): ReactNode {
  const [tags, communicator] = [useView('tags'), useView('communicator')];
  const isInForce = useApp(({ view }) => arrowFilterOf(view) !== undefined);
  const communicators = useAnalysis('communicators', null).value ?? [];
  if (!hasMessages && !isInForce) return null;
  const commitTags = (text: string) => {
    if (text.trim() !== '' && !parseTags(text)) return false;
    return setView({ tags: parseTags(text) });
  };
  const clear = () =>
    setView({ leastBytes: undefined, mostBytes: undefined, tags: undefined, communicator: undefined });
  return (
    <section aria-label="Messages">
      <h3>Messages</h3>
      <p className="muted">
        For the arrows and the Communication tab. Write sizes as 512 or 64 kB, and tags as 1, 5-9.{' '}
        {isInForce && (
          <button type="button" className="link" onClick={clear}>
            Show all
          </button>
        )}
      </p>
      <div className="message-fields">
        <SizeField label="Bytes, at least" setting="leastBytes" />
        <SizeField label="Bytes, at most" setting="mostBytes" />
        <div>
          <span className="muted">Tags</span>
          <Field label="Tags" placeholder="any" value={tags ? formatTags(tags) : ''} onCommit={commitTags} />
        </div>
        <label>
          <span className="muted">Communicator</span>
          <select
            className="field"
            value={communicator ?? ''}
            onChange={({ target }) => setView({ communicator: target.value === '' ? undefined : Number(target.value) })}
          >
            <option value="">any</option>
            {communicators.map(({ communicator: own, name, size }) => (
              <option key={own} value={own}>
                {name} ({counted(size, 'rank')})
              </option>
            ))}
          </select>
        </label>
      </div>
    </section>
  );
}
