import { Check, Copy } from 'lucide-react';
import { type ReactNode, useRef, useState } from 'react';
import { describeKey } from '../commands/commands';

interface Props {
  label: string;
  /** Absent while it is being made. */
  text?: string;
  action: string;
  rows?: number;
  /** Beside the button. */
  children?: ReactNode;
}

/** A browser may refuse the clipboard, and has none for a page that came by http, so the text can also be selected. */
export function CopyBox({ label, text, action, rows = 2, children }: Props): ReactNode {
  const box = useRef<HTMLTextAreaElement>(null);
  const [last, setLast] = useState<{ text: string; isCopied: boolean }>();
  const isCopied = last && last.text === text ? last.isCopied : undefined;
  const copy = async (own: string) => {
    try {
      await navigator.clipboard.writeText(own);
      setLast({ text: own, isCopied: true });
    } catch {
      box.current?.focus();
      box.current?.select();
      setLast({ text: own, isCopied: false });
    }
  };
  return (
    <>
      <textarea
        ref={box}
        readOnly
        {...{ rows }}
        aria-label={label}
        aria-busy={text === undefined}
        placeholder="Making it…"
        value={text ?? ''}
        onFocus={({ target }) => target.select()}
      />
      <footer>
        <span className="muted" role="status">
          {isCopied === false ? `The browser refused the clipboard. Press ${describeKey('Mod+c')} to copy.` : children}
        </span>
        <button type="button" className="button primary" disabled={!text} onClick={() => text && copy(text)}>
          {isCopied ? <Check size={14} aria-hidden /> : <Copy size={14} aria-hidden />} {isCopied ? 'Copied' : action}
        </button>
      </footer>
    </>
  );
}
