import { type ComponentProps, type ReactNode, useEffect, useRef, useState } from 'react';
import { LONGEST_TEXT } from '../../share/settings/filters';

interface Props extends Omit<ComponentProps<'input'>, 'value' | 'onChange'> {
  label: string;
  value: string;
  /** Returns false if the text cannot be taken. */
  onCommit(text: string): unknown;
  pauseMs?: number;
}

/** A line of text that is taken once the typing pauses, on Enter, or when the focus leaves. */
export function Field({ label, value, onCommit, pauseMs = 350, onKeyDown, ...rest }: Props): ReactNode {
  const [draft, setDraft] = useState<string>();
  const [isRefused, setRefused] = useState(false);
  const timer = useRef<ReturnType<typeof setTimeout>>(undefined);
  const latest = useRef(onCommit);
  const isOwnChange = useRef(false);
  useEffect(() => {
    latest.current = onCommit;
  });
  useEffect(() => () => clearTimeout(timer.current), []);
  // biome-ignore lint/correctness/useExhaustiveDependencies: a value from elsewhere, as from Back, replaces what was typed
  useEffect(() => {
    if (!isOwnChange.current) {
      setDraft(undefined);
      setRefused(false);
    }
    isOwnChange.current = false;
  }, [value]);
  const commit = (text: string) => {
    clearTimeout(timer.current);
    const isTaken = text === value || latest.current(text) !== false;
    isOwnChange.current = isTaken && text !== value;
    setRefused(!isTaken);
    return isTaken;
  };
  return (
    <input
      type="text"
      className="field"
      aria-label={label}
      aria-invalid={isRefused}
      autoComplete="off"
      autoCapitalize="off"
      spellCheck={false}
      maxLength={LONGEST_TEXT}
      value={draft ?? value}
      onChange={({ target }) => {
        const text = target.value;
        setDraft(text);
        clearTimeout(timer.current);
        timer.current = setTimeout(() => commit(text), pauseMs);
      }}
      onBlur={() => draft !== undefined && commit(draft) && setDraft(undefined)}
      onKeyDown={(event) => {
        if (event.key === 'Enter' && draft !== undefined) commit(draft);
        onKeyDown?.(event);
      }}
      {...rest}
    />
  );
}
