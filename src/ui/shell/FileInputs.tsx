import { type ChangeEvent, type ReactNode, useEffect, useState } from 'react';
import { openFilesOf, pickerId } from './filePicker';
import { warmUp } from './warmUp';

function onChange({ nativeEvent, target }: ChangeEvent<HTMLInputElement>): void {
  // Emptied, so that choosing the same file again counts as a change.
  if (target.files?.length) void openFilesOf(nativeEvent).finally(() => Object.assign(target, { value: '' }));
}

/** Files can be dropped anywhere on the page, or picked through the two inputs. */
export function FileInputs(): ReactNode {
  const [isOver, setOver] = useState(false);
  useEffect(() => {
    const listening = new AbortController();
    const onFiles = (type: 'dragover' | 'dragleave' | 'drop', handle: (event: DragEvent) => void) => {
      const listener = (event: DragEvent) => {
        if (!event.dataTransfer?.types.includes('Files')) return;
        event.preventDefault();
        handle(event);
      };
      addEventListener(type, listener, { signal: listening.signal });
    };
    onFiles('dragover', () => setOver(true));
    onFiles('dragleave', ({ relatedTarget }) => relatedTarget === null && setOver(false));
    onFiles('drop', (event) => {
      setOver(false);
      void openFilesOf(event);
    });
    return () => listening.abort();
  }, []);
  return (
    <>
      <input id={pickerId('files')} type="file" multiple hidden onClick={warmUp} onChange={onChange} />
      <input
        id={pickerId('folder')}
        type="file"
        hidden
        onClick={warmUp}
        onChange={onChange}
        {...{ webkitdirectory: '' }}
      />
      {isOver && <div className="drop-veil">Drop to open</div>}
    </>
  );
}
