/** The two files of names that may come with a trace: the .pcf (states and events) and the .row (lanes). */

import { linesOf } from '../../io/text';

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

export const looksLikePcf = (head: string): boolean =>
  PCF_SECTION.test([...linesOf(head)].find((line) => !line.startsWith('#')) ?? '');

export const looksLikeRow = (head: string): boolean => /^\s*LEVEL\s+\w+\s+SIZE\s+\d/i.test(head);

/** Long names are written `short..name [full name]`. */
function fullLabel(label: string): string {
  const bracket = label.indexOf(' [');
  const shortened = bracket > 0 && label.endsWith(']') && label.slice(0, bracket).includes('..');
  return shortened ? label.slice(bracket + 2, -1) : label;
}

/** One `EVENT_TYPE` section. Its types share its values and its precision. */
interface Block extends Omit<EventType, 'label'> {
  labels: Map<number, string>;
}

/** A type that is listed twice keeps what both blocks say. */
function joinBlocks(blocks: Block[]): Pcf['eventTypes'] {
  const types: Pcf['eventTypes'] = new Map();
  for (const { labels, values, precision } of blocks) {
    for (const [id, label] of labels) {
      const earlier = types.get(id);
      const all = earlier ? new Map([...earlier.values, ...values]) : values;
      types.set(id, { label, values: all, precision: precision ?? earlier?.precision });
    }
  }
  return types;
}

export function parsePcf(text: string): Pcf {
  const states = new Map<number, string>();
  const blocks: Block[] = [];
  let section = '';
  for (const line of linesOf(text)) {
    if (PCF_SECTION.test(line)) {
      section = line.toUpperCase();
      if (section === 'EVENT_TYPE') blocks.push({ labels: new Map(), values: new Map() });
      continue;
    }
    const block = blocks.at(-1);
    const precision = /^PRECISION\s+(\d{1,2})$/i.exec(line);
    if (precision && block) block.precision = Number(precision[1]);
    const [, first, rest] = /^(-?\d+)\s+(.*)$/.exec(line) ?? [];
    if (first === undefined) continue;
    if (section === 'STATES') states.set(Number(first), rest);
    else if (section === 'VALUES') block?.values.set(first.replace(/^0+(?=\d)/, ''), fullLabel(rest));
    else if (section === 'EVENT_TYPE') {
      const [, id, label] = /^(\d+)(?:\s+(.*))?$/.exec(rest) ?? [];
      if (id !== undefined) block?.labels.set(Number(id), label ?? `Type ${id}`);
    }
  }
  return { states, eventTypes: joinBlocks(blocks) };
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
    } else names.push(line);
  }
  return levels;
}
