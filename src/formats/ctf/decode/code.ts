import { type Decode, PAST_END, REGISTER_COUNT, RUNTIME, WORD_COUNT } from './runtime';

declare const generated: unique symbol;

/** Source text. Only `js` makes it, from literals and numbers, so no text of a trace can get into it. */
export type Js = string & { [generated]: true };

export function js(literals: TemplateStringsArray, ...values: (number | Js | Js[])[]): Js {
  let text = literals[0];
  for (const [i, value] of values.entries()) {
    if (typeof value === 'number') text += value < 0 ? `(${value})` : value;
    else text += typeof value === 'string' ? value : value.join('');
    text += literals[i + 1];
  }
  return text as Js;
}

/** A place in the source that statements can still be added to. */
export type Line = Js[];

/** The greatest power of two, up to `known`, that divides `bits`. */
export function alignOf(bits: number, known: number): number {
  let align = known;
  while (bits % align !== 0) align /= 2;
  return align;
}

/**
 * The body of a `Decode` whose parameters are `v, p, e, f, t`. Its position is `p + offset`: a run of fields of
 * fixed size has constant offsets from `p`, and one check against the end.
 */
export class Code {
  offset = 0;
  private readonly lines: Line[] = [];
  private check?: Line;
  private variables = 0;

  /** `p` is a multiple of `known`. */
  constructor(public known: number) {}

  emit(...statements: Js[]): Line {
    this.lines.push(statements);
    return statements;
  }

  variable(): Js {
    return js`x${this.variables++}`;
  }

  align(bits: number): void {
    if (bits <= this.known) this.offset = Math.ceil(this.offset / bits) * bits;
    else {
      this.settle();
      this.emit(js`p=(p+${bits - 1})&${-bits};`);
      this.known = bits;
    }
  }

  /** Moves past a field, and gives its offset. What is emitted next may read it. */
  take(bits: number): number {
    const start = this.offset;
    this.offset += bits;
    this.check ??= this.emit();
    this.check[0] = js`if(p+${this.offset}>e)return ${PAST_END};`;
    return start;
  }

  /** Brings `p` up to the position. */
  settle(): void {
    if (this.offset > 0) this.emit(js`p+=${this.offset};`);
    this.resume(alignOf(this.offset, this.known), 0);
  }

  /** Starts a new run, as each branch must. */
  resume(known: number, offset: number): void {
    this.known = known;
    this.offset = offset;
    this.check = undefined;
  }

  /** Its size, if all that it does is to step over that. */
  get skippedBits(): number | undefined {
    return this.lines.every((line) => line === this.check || line.length === 0) ? this.offset : undefined;
  }

  finish(): Js {
    this.settle();
    const variables = Array.from({ length: this.variables }, (_, i) => js`let x${i}=0;`);
    return js`${variables}${this.lines.flat()}return p;`;
  }
}

/** Many classes of event have one layout. Sharing their function saves compiling and optimising it again. */
export class Linker {
  /** Its functions have these as the constants `r` and `w`, so no access to them needs a check. */
  readonly registers = new Float64Array(REGISTER_COUNT);
  readonly words = new Uint32Array(WORD_COUNT);
  private readonly bySource = new Map<Js, Decode>();

  link(body: Js): Decode {
    let decode = this.bySource.get(body);
    if (!decode) {
      const factory = new Function('r', 'w', ...Object.keys(RUNTIME), js`return(function(v,p,e,f,t){${body}})`);
      decode = factory(this.registers, this.words, ...Object.values(RUNTIME)) as Decode;
      this.bySource.set(body, decode);
    }
    return decode;
  }
}
