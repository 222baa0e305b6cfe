import { checkEntryCount, checkHeldZipSize } from './limits';

export interface Damage {
  path: string;
  /** In the unpacked content. */
  offset: number;
  /** A phrase for the user, such as "the compressed data ends early". */
  cause: string;
}

const PAUSE_EVERY_MS = 100;
/** Small files, such as definitions, are read out of turn, and each that was not kept may unpack its archive again. */
const SMALL_BYTES = 1 << 18;
const SHARE_FOR_SMALL = 1 / 4;

/** What the files that are opened together share: allowances, cancellation and the report of damage. */
export class Opening {
  readonly #onDamage: (damage: Damage) => void;
  readonly #signal?: AbortSignal;
  readonly #damagedPlaces = new Set<string>();
  readonly #forSmallBytes: number;
  #keepableBytes: number;
  #heldZipBytes = 0;
  #entries = 0;
  #lastPauseMs = Date.now();

  constructor(onDamage: (damage: Damage) => void, keptBytes: number, signal?: AbortSignal) {
    this.#onDamage = onDamage;
    this.#keepableBytes = keptBytes;
    this.#forSmallBytes = SHARE_FOR_SMALL * keptBytes;
    this.#signal = signal;
  }

  /** Only the first report of a place counts: every pass meets it again, and a cut `.tar.gz` is also a cut tar. */
  report(damage: Damage): void {
    const place = `${damage.offset} ${damage.path}`;
    if (this.#damagedPlaces.has(place)) return;
    this.#damagedPlaces.add(place);
    this.#onDamage(damage);
  }

  countEntry(archivePath: string): void {
    checkEntryCount(archivePath, ++this.#entries);
  }

  countHeldZip(path: string, bytes: number): void {
    this.#heldZipBytes += bytes;
    checkHeldZipSize(path, this.#heldZipBytes);
  }

  /** Takes `bytes` from the budget for contents in memory, if it has that many left. */
  reserve(bytes: number): boolean {
    if (bytes > this.#keepableBytes - (bytes > SMALL_BYTES ? this.#forSmallBytes : 0)) return false;
    this.#keepableBytes -= bytes;
    return true;
  }

  /** Throws if cancelled. Unpacking can go on for long without a read, so this also lets the event loop turn. */
  async checkpoint(): Promise<void> {
    if (this.#signal && Date.now() - this.#lastPauseMs > PAUSE_EVERY_MS) {
      await new Promise((resolve) => setTimeout(resolve));
      this.#lastPauseMs = Date.now();
    }
    this.#signal?.throwIfAborted();
  }
}
