/** Hands out the numbers of states, event types and values as they are first used, and lists them in the .pcf. */

import { STATES } from '../../model/extraeNumbers';
import type { Name } from '../../model/trace';
import type { EventType } from './extrae';

/** A label is the rest of its line. */
export const oneLine = (text: string): string => text.replace(/[\p{Cc}\p{Zl}\p{Zp}]/gu, ' ').trim() || '?';

/** Numbers for texts. Each gets the first that is free from the one it asks for. */
class Numbering {
  readonly texts = new Map<number, string>();
  private readonly numbers = new Map<string, number>();
  /** By the number asked for: where the last search from it ended. */
  private readonly searched = new Map<number, number>();

  numberOf(text: string, least: number): number {
    const known = this.numbers.get(text);
    if (known !== undefined) return known;
    let number = this.searched.get(least) ?? least;
    while (this.texts.has(number)) number++;
    this.searched.set(least, number);
    this.texts.set(number, text);
    this.numbers.set(text, number);
    return number;
  }
}

export class DeclaredType extends Numbering {
  /** Labels of values that the trace numbers itself, by their digits. */
  readonly givenLabels = new Map<string, string>();
  /** Decimal places of its values. */
  precision = 0;
  /** Whether 0 ends what another value began. */
  closes = false;

  constructor(
    readonly type: number,
    private readonly label: string,
  ) {
    super();
  }

  lines(): string[] {
    const values = [...(this.closes ? [[0, 'End'] as const] : []), ...this.texts, ...this.givenLabels];
    return [
      'EVENT_TYPE',
      `0    ${this.type}    ${oneLine(this.label)}`,
      ...(this.precision > 0 ? [`PRECISION ${this.precision}`] : []),
      ...(values.length > 0 ? ['VALUES'] : []),
      ...values.map(([value, text]) => `${value}      ${oneLine(text)}`),
      '',
    ];
  }
}

const PCF_START = `DEFAULT_OPTIONS

LEVEL               THREAD
UNITS               NANOSEC
LOOK_BACK           100
SPEED               1
FLAG_ICONS          ENABLED
NUM_OF_STATE_COLORS 1000
YMAX_SCALE          37

DEFAULT_SEMANTIC

THREAD_FUNC          State As Is
`;

export class Labels {
  private readonly states = STATES.map(([name]) => name);
  private readonly types = new Map<number, DeclaredType>();
  private readonly typeNumbers = new Numbering();

  /**
   * The numbers of a trace's own states. One that Extrae calls otherwise takes over a free number of its category,
   * since the number is all that says what kind of time it is.
   */
  numberStates(names: Name[]): number[] {
    const numbers = names.map(({ text, category }) =>
      STATES.findIndex(([name, kind]) => kind === category && name.toLowerCase() === text.toLowerCase()),
    );
    const taken = new Set(numbers);
    return names.map(({ text, category }, i) => {
      const alike = () => STATES.findIndex(([, kind], state) => kind === category && !taken.has(state));
      const found = numbers[i] >= 0 ? numbers[i] : alike();
      const state = found >= 0 ? found : this.states.length;
      taken.add(state);
      this.states[state] = text;
      return state;
    });
  }

  /** One of Extrae's types. */
  declare([type, label]: EventType): DeclaredType {
    const declared = this.types.get(type) ?? new DeclaredType(type, label);
    this.types.set(type, declared);
    return declared;
  }

  /** The type of whatever `key` stands for: the first that is free from `least` on. */
  allot(key: string, least: number, label: string): DeclaredType {
    return this.declare([this.typeNumbers.numberOf(key, least), label]);
  }

  pcf(): string {
    const types = [...this.types.values()].sort((a, b) => a.type - b.type);
    return [
      PCF_START,
      'STATES',
      ...this.states.map((name, state) => `${state}    ${oneLine(name)}`),
      '',
      'STATES_COLOR',
      ...STATES.map(([, , colour], state) => `${state}    {${colour}}`),
      '',
      ...types.flatMap((type) => type.lines()),
      '',
    ].join('\n');
  }
}
