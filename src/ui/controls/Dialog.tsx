import { X } from 'lucide-react';
import { type ReactNode, useEffect, useRef } from 'react';
import { useApp } from '../state/store';

export const closeDialog = (): void => useApp.setState({ dialog: undefined });

export function Dialog({ title, children }: { title: string; children: ReactNode }): ReactNode {
  const element = useRef<HTMLDialogElement>(null);
  useEffect(() => {
    const opener = document.activeElement as HTMLElement | null;
    element.current?.showModal();
    // The browser gives the focus back to it after Escape, but not when the dialog is taken out of the page.
    return () => void (document.activeElement === document.body && opener?.focus());
  }, []);
  return (
    <dialog ref={element} className="dialog" aria-label={title} onClose={closeDialog}>
      <header>
        <h2>{title}</h2>
        <button type="button" className="icon-button" aria-label="Close" onClick={closeDialog}>
          <X size={16} />
        </button>
      </header>
      {children}
    </dialog>
  );
}
