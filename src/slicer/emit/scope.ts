/**
 * What generated code can name. It is made of fixed words, numbers and these numbered names alone, so no text of the
 * source can reach it.
 */
export class Scope {
  private readonly names = new Map<unknown, string>();

  nameOf(value: object): string {
    const name = this.names.get(value) ?? `k${this.names.size}`;
    this.names.set(value, name);
    return name;
  }

  /** Runs the statements `code` with these names, and gives what they return. */
  run(code: string): unknown {
    const names = [...this.names.values()].map((name, index) => `const ${name}=given[${index}];`);
    return new Function('given', `"use strict";${names.join('')}\n${code}`)([...this.names.keys()]);
  }
}

/** Numbers things in the order in which they are first seen. */
export class Numbering<Item> {
  readonly items: Item[] = [];
  private readonly numbers = new Map<Item, number>();

  of(item: Item): number {
    if (!this.numbers.has(item)) this.numbers.set(item, this.items.push(item) - 1);
    return this.numbers.get(item) as number;
  }
}
