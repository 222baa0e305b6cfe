/** A kind of fault in the input, with its sentence for one case and for many (`#` stands for the count). */
export interface Fault {
  code: string;
  one: string;
  many?: string;
}

/** Where a fault is. */
export interface Place {
  file?: string;
  /** From 1. A reader counts from the start of its part. */
  line?: number;
  byte?: number;
  lane?: string;
  /** Anything that helps to find or understand the first case. */
  detail?: string;
}

/** What a reader or the builder repaired or dropped, how often, and where it first did. */
export interface Diagnostic {
  code: string;
  count: number;
  message: string;
  first: Place;
}

export interface FaultTally {
  fault: Fault;
  count: number;
  first: Place;
}

/** Counts faults by kind, and keeps the first place of each. */
export class FaultLog {
  private readonly byCode = new Map<string, FaultTally>();
  /** By file: the lines counted so far, from which the line of a fault is taken to count on. */
  readonly linesBefore = new Map<string, number>();

  report(fault: Fault, first: Place = {}, count = 1): void {
    if (count === 0) return;
    const known = this.byCode.get(fault.code);
    if (known) known.count += count;
    else {
      const before = this.linesBefore.get(first.file ?? '') ?? 0;
      const place = first.line === undefined ? first : { ...first, line: before + first.line };
      this.byCode.set(fault.code, { fault, count, first: place });
    }
  }

  countLines(file: string, lines: number): void {
    this.linesBefore.set(file, (this.linesBefore.get(file) ?? 0) + lines);
  }

  /** Takes over another log's tallies, which come later in the input. */
  append(tallies: FaultTally[]): void {
    for (const { fault, first, count } of tallies) this.report(fault, first, count);
  }

  /** Forgets all but these. */
  restore(tallies: FaultTally[]): void {
    this.byCode.clear();
    this.append(tallies);
  }

  tallies(): FaultTally[] {
    return [...this.byCode.values()];
  }

  diagnostics(): Diagnostic[] {
    return this.tallies().map(({ fault, count, first }) => {
      const sentence = count > 1 && fault.many ? fault.many.replace('#', count.toLocaleString('en')) : fault.one;
      const where = describePlace(first);
      const message = where ? `${sentence} (${count > 1 ? 'first: ' : ''}${where}).` : `${sentence}.`;
      return { code: fault.code, count, message, first };
    });
  }
}

function describePlace({ file, line, byte, lane, detail }: Place): string {
  const parts = [lane, file, line !== undefined && `line ${line}`, byte !== undefined && `byte ${byte}`, detail];
  return parts.filter(Boolean).join(', ');
}
