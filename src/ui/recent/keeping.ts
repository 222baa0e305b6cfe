/** Keeps a dropped trace with its latest view, notes and story, and finds it again. */
import type { OpenTrace } from '../../engine/api';
import { writeFragment } from '../../share/fragment';
import { fitsStorage, mergeAdditions, type Recent, readAdditions, writeAdditions } from '../../share/recent';
import { bareView } from '../../share/steps';
import type { View } from '../../share/view';
import { areDropped, type DroppedFile, keyOfDrop } from '../state/droppedFiles';
import { titleOfTrace } from '../state/lookups';
import { withPanes } from '../state/panes';
import { currentOpening, type Opening } from '../state/session';
import { currentView, setView, useApp } from '../state/store';
import { useKeeping } from './start';
import { changeRecent, keptFiles, readListing } from './storage';

const SAVE_AFTER_MS = 400;

/** One opening of one drop. */
class Keeper {
  private readonly key: string;
  /** The notes and story as this tab last stored or read them. */
  private base = '';
  private storedView?: string;
  private timer?: ReturnType<typeof setTimeout>;
  private view = withPanes(currentView());
  private isOpen = true;
  private hasTold = false;
  /** Its writes follow one another, since each starts from `base`. */
  private turn: Promise<void> = Promise.resolve();

  constructor(
    private readonly files: DroppedFile[],
    private readonly givenTitle: string | undefined,
    private readonly trace: OpenTrace,
  ) {
    this.key = keyOfDrop(files);
    this.inTurn(() => this.arrive());
  }

  follow(view: View): void {
    const isEdited = view.notes !== this.view.notes || view.story !== this.view.story;
    this.view = withPanes(view);
    clearTimeout(this.timer);
    if (isEdited) this.save();
    else this.timer = setTimeout(() => this.save(), SAVE_AFTER_MS);
  }

  close(): void {
    this.isOpen = false;
    this.save();
  }

  save(): void {
    clearTimeout(this.timer);
    this.inTurn(async () => {
      const [view, additions] = [writeFragment(bareView(this.view)), writeAdditions(this.view)];
      const isEdited = additions !== this.base;
      if (view === this.storedView && !isEdited) return;
      await changeRecent(this.key, (recent) => {
        // A trace that the user has removed in another tab does not come back just for being looked at.
        if (!isEdited) return recent && { ...recent, view };
        const stored = recent ?? this.newRecord();
        return { ...stored, view, additions: mergeAdditions(this.base, additions, stored.additions) };
      });
      [this.storedView, this.base] = [view, additions];
    });
  }

  private newRecord(): Recent {
    return {
      v: 1,
      key: this.key,
      title: titleOfTrace(this.trace.info),
      givenTitle: this.givenTitle,
      bytes: this.files.reduce((sum, { size }) => sum + size, 0),
      fileCount: this.files.length,
      openedAt: Date.now(),
      hasFiles: false,
      view: writeFragment(bareView(this.view)),
      additions: '',
    };
  }

  private async arrive(): Promise<void> {
    const shown = writeAdditions(this.view);
    // Otherwise they came in the address, and are what the user has asked to see.
    const areTheFiles = shown === '' || shown === writeAdditions(readAdditions(this.trace.info.view ?? ''));
    const keep = (files?: DroppedFile[]) =>
      changeRecent(
        this.key,
        (recent) => {
          const kept = recent?.additions ?? '';
          const additions = areTheFiles ? kept || shown : mergeAdditions('', shown, kept);
          return { ...recent, ...this.newRecord(), hasFiles: Boolean(recent?.hasFiles || files), additions };
        },
        files,
      );
    // Notes may fit where the files do not.
    const record = await keep(fitsStorage(this.newRecord()) ? this.files : undefined).catch((error) => {
      this.tell(error);
      return keep();
    });
    this.base = shown;
    if (record && areTheFiles && record.additions !== shown && this.isOpen && writeAdditions(this.view) === shown) {
      this.base = record.additions;
      setView(readAdditions(record.additions));
    }
  }

  private inTurn(write: () => Promise<void>): void {
    this.turn = this.turn.then(write).catch((error) => this.tell(error));
  }

  private tell(error: Error | null): void {
    if (this.hasTold || !this.isOpen) return;
    this.hasTold = true;
    const why =
      error?.name === 'QuotaExceededError'
        ? 'The browser’s storage is full; recent traces can be removed on the start page.'
        : 'The browser refuses storage.';
    useKeeping.setState({
      problem: `This trace is not kept, so a reload will ask for it. ${why} Your view and notes stay in the address.`,
    });
  }
}

let isStarted = false;

/** From now on, every dropped trace that opens is kept. */
export function startKeeping(): void {
  if (isStarted) return;
  isStarted = true;
  let kept: { source?: Opening; trace?: OpenTrace; keeper?: Keeper } = {};
  const follow = () => {
    const state = useApp.getState();
    const [source, trace] = [currentOpening(), state.trace?.recorded ?? state.trace];
    if (trace === kept.trace) return source === kept.source ? kept.keeper?.follow(state.view) : undefined;
    kept.keeper?.close();
    useKeeping.setState({ problem: undefined });
    kept = { source, trace };
    if (trace && source && 'files' in source && areDropped(source.files) && !source.isCarried)
      kept.keeper = new Keeper(source.files, source.title, trace);
  };
  useApp.subscribe(follow);
  follow();
  document.addEventListener('visibilitychange', () => kept.keeper?.save());
}

/** The kept files, and `view` with the notes and story as they were last written, which an address may lag behind. */
export async function findKept(key: string, view: View): Promise<{ source?: Opening; view: View }> {
  const recent = (await readListing()).all.find((own) => own.key === key);
  const files = recent?.hasFiles && (await keptFiles(key));
  return {
    source: files ? { files, title: recent.givenTitle } : undefined,
    view: recent?.additions ? { ...view, ...readAdditions(recent.additions) } : view,
  };
}
