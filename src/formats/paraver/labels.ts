/** The two files of names that may come with a trace: the .pcf (states and events) and the .row (lanes). */

export interface EventType {
  label: string;
  /** By the value's decimal digits, since a value may need all 64 bits. */
  values: Map<string, string>;
  /** Decimal places of its values. */
  precision?: number;
}

export interface Pcf {
  states: Map<number, string>;
  eventTypes: Map<number, EventType>;
}

const PCF_SECTION =
  /^(DEFAULT_OPTIONS|DEFAULT_SEMANTIC|STATES|STATES_COLOR|EVENT_TYPE|VALUES|GRADIENT_COLOR|GRADIENT_NAMES)$/i;

const linesOf = (text: string): string[] => text.split('\n').map((line) => line.trim());

export const looksLikePcf = (head: string): boolean =>
  PCF_SECTION.test(linesOf(head).find((line) => line !== '' && !line.startsWith('#')) ?? '');

export const looksLikeRow = (head: string): boolean => /^\s*LEVEL\s+\w+\s+SIZE\s+\d/i.test(head);

/** Long names are written `short..name [full name]`. */
function fullLabel(label: string): string {
  const bracket = label.indexOf(' [');
  const shortened = bracket > 0 && label.endsWith(']') && label.slice(0, bracket).includes('..');
  return shortened ? label.slice(bracket + 2, -1) : label;
}

export function parsePcf(text: string): Pcf {
  const pcf: Pcf = { states: new Map(), eventTypes: new Map() };
  let section = '';
  /** The types of the current block, which share its values. */
  let block: EventType[] = [];
  let values = new Map<string, string>();
  for (const line of linesOf(text)) {
    if (PCF_SECTION.test(line)) {
      section = line.toUpperCase();
      if (section === 'EVENT_TYPE') [block, values] = [[], new Map()];
      continue;
    }
    const precision = /^PRECISION\s+(\d{1,2})$/i.exec(line);
    if (precision) for (const type of block) type.precision = Number(precision[1]);
    const [, first, rest = ''] = /^(-?\d+)(?:\s+(.*))?$/.exec(line) ?? [];
    if (first === undefined) continue;
    if (section === 'STATES' && rest) pcf.states.set(Number(first), rest);
    else if (section === 'VALUES' && rest) values.set(first.replace(/^0+(?=\d)/, ''), fullLabel(rest));
    else if (section === 'EVENT_TYPE') {
      const [, id, label] = /^(\d+)(?:\s+(.*))?$/.exec(rest) ?? [];
      if (id === undefined) continue;
      // A type that is listed twice keeps the values of both blocks.
      const earlier = pcf.eventTypes.get(Number(id))?.values;
      if (earlier && earlier !== values) for (const [value, name] of earlier) values.set(value, name);
      block.push({ label: label ?? `Type ${id}`, values });
      pcf.eventTypes.set(Number(id), block[block.length - 1]);
    }
  }
  return pcf;
}

/** Names by level (`NODE`, `APPL`, `TASK`, `THREAD`), in the header's order. */
export function parseRow(text: string): Map<string, string[]> {
  const levels = new Map<string, string[]>();
  let names: string[] = [];
  for (const line of linesOf(text)) {
    const level = /^LEVEL\s+(\w+)\s+SIZE\s+\d+$/i.exec(line);
    if (level) {
      names = [];
      levels.set(level[1].toUpperCase(), names);
    } else if (line !== '') names.push(line);
  }
  return levels;
}
