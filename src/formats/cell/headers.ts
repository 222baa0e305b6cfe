import type { Scanner } from './scanner';
import { MOST_SPES } from './stays';

const HEADER = /^(cell-listing|origin|timebase|spes|record-cost-ns)(?:\s+(.*))?$/is;
/** Real ones are 14 to 80 MHz. One below this was given in another unit. */
const LEAST_HZ = 1e4;
const MOST_HZ = 1e11;

/** The `#` lines before a listing's records. Those that it does not know are comments. */
export class Headers {
  spes = 0;
  isSimulated = false;
  ppeRecordNs = 0;
  speRecordNs = 0;
  private hz: number | undefined;

  constructor(private readonly scanner: Scanner) {}

  /** Both take the scanner's line, from after its `#`. */
  isKnown(): boolean {
    return HEADER.test(this.scanner.rest());
  }

  read(): void {
    const [, key, value = ''] = HEADER.exec(this.scanner.rest().toLowerCase()) ?? [];
    if (key === 'cell-listing' && value !== '1') this.refuse('Strobe reads version 1 of the Cell listing');
    if (key === 'origin') this.isSimulated = value.startsWith('simulat');
    if (key === 'timebase') this.hz = this.whole(value, LEAST_HZ, MOST_HZ, 'the timebase must be a whole number of Hz');
    if (key === 'spes') this.spes = this.whole(value, 0, MOST_SPES, `the SPEs must number at most ${MOST_SPES}`);
    if (key !== 'record-cost-ns') return;
    for (const cost of value.replace(/\s*=\s*/g, '=').split(/\s+/)) {
      const [, core, ns] =
        /^(ppe|spe)=(\d{1,9}(?:\.\d+)?)$/.exec(cost) ?? this.refuse('costs are given as ppe=N spe=N');
      this[core === 'ppe' ? 'ppeRecordNs' : 'speRecordNs'] = Number(ns);
    }
  }

  timebaseHz(): number {
    if (this.hz !== undefined) return this.hz;
    throw new Error(
      `${this.scanner.file} has no "#timebase HZ" line before its records, so its stamps cannot be turned into times.`,
    );
  }

  private whole(text: string, least: number, most: number, rule: string): number {
    const value = /^\d+$/.test(text) ? Number(text) : Number.NaN;
    return value >= least && value <= most ? value : this.refuse(rule);
  }

  private refuse(rule: string): never {
    const { file, line, detail } = this.scanner.place();
    throw new Error(`Line ${line} of ${file} is ${detail}, but ${rule}.`);
  }
}
