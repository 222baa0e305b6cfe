/** A record's shape is its name and its keys, and which of its values are too long for a float64. */
import { CELL_CALLS, type CellCall } from '../../model/cell';
import { checkLimit } from '../../model/limits';
import type { EventField } from '../../model/trace';

const ADDRESSES = new Set(['ea', 'ls', 'mask', 'lock', 'pc']);

export interface Shape {
  name: string;
  fields: EventField[];
}

/** The shapes form a tree, so a line finds its own key by key. */
export class ShapeNode implements Shape {
  readonly call: CellCall | undefined;
  /** It has every field that its name needs. */
  readonly isComplete: boolean;
  /** Where the values are that the reader interprets, or -1. */
  readonly ctx: number;
  readonly spe: number;
  readonly tag: number;
  readonly mask: number;
  /** Its row in the list of shapes that records have. */
  row: number | undefined;
  private readonly longer = new Map<number, ShapeNode>();

  constructor(
    readonly name: string,
    readonly fields: EventField[],
    private readonly tree: { size: number },
  ) {
    checkLimit('readings', ++tree.size);
    const numberAt = (key: string) => fields.findIndex(({ name, type }) => name === key && type === 'number');
    this.call = CELL_CALLS.get(name);
    this.isComplete = (this.call?.needs ?? []).every((key) => fields.some(({ name }) => name === key));
    [this.ctx, this.spe, this.tag, this.mask] = ['ctx', 'spe', 'tag', 'mask'].map(numberAt);
  }

  /** `key` is a row of `words`. */
  with(key: number, isText: boolean, words: string[]): ShapeNode {
    const step = 2 * key + Number(isText);
    let node = this.longer.get(step);
    if (!node) {
      const name = words[key].toLowerCase();
      const field: EventField = { name, type: isText ? 'text' : 'number' };
      if (!isText && ADDRESSES.has(name)) field.base = 16;
      node = new ShapeNode(this.name, [...this.fields, field], this.tree);
      this.longer.set(step, node);
    }
    return node;
  }
}

export class Shapes {
  readonly used: Shape[] = [];
  private readonly roots = new Map<string, ShapeNode>();
  private readonly tree = { size: 0 };

  /** The shape of a record with no fields. A known name may be in any letter case. */
  named(spelling: string): ShapeNode {
    let node = this.roots.get(spelling);
    if (!node) {
      const name = spelling.toLowerCase();
      node = new ShapeNode(CELL_CALLS.has(name) ? name : spelling, [], this.tree);
      this.roots.set(spelling, node);
    }
    return node;
  }

  rowOf(node: ShapeNode): number {
    node.row ??= this.used.push({ name: node.name, fields: node.fields }) - 1;
    return node.row;
  }
}
