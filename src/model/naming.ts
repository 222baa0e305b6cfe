/** The user's word on which names are hidden, or shown as one. */
import { type Name, NONE, type Trace } from './trace';

/** `keep` leaves a name as it is, and so shields it from the rules below. */
export const NAME_ACTIONS = ['hide', 'group', 'colour', 'keep'] as const;

export type NameAction = (typeof NAME_ACTIONS)[number];

export interface NameRule {
  action: NameAction;
  /** A whole name, in which `*` is any text unless it is in quotes; or a `/regular expression/`. */
  pattern: string;
  /** What a group is called; by default its pattern. Rules that give the same are one group. */
  label?: string;
  /** As `#rrggbb`. */
  colour?: string;
}

export const groupLabel = ({ action, label, pattern }: NameRule): string | undefined =>
  action === 'group' ? label || pattern : undefined;

/** What a list of rules comes to for the names of one trace. */
export interface Naming {
  /** The same for the same rules. */
  key: string;
  /** By name: `NONE` if it is hidden, and else the first name of its group on its track, which may be itself. */
  shownAs: Int32Array;
  /** By name: the first rule that it fits, or `NONE`. In a group, that is the group's first rule. */
  ruleOf: Int32Array;
  /** By rule: the label of its group, if it makes one. */
  labels: (string | undefined)[];
  hidesAny: boolean;
  groupsAny: boolean;
}

export interface Named {
  naming?: Naming;
}

/** The trace as the rules show it. It shares every table. */
export const named = (trace: Trace, naming: Naming | undefined): Trace => (naming ? { ...trace, naming } : trace);

export const shownName = ({ naming }: Named, name: number): number =>
  naming && name !== NONE ? naming.shownAs[name] : name;

export const shownTextOf = ({ names, naming }: Pick<Trace, 'names' | 'naming'>, name: number): string =>
  naming?.labels[naming.ruleOf[name]] ?? names[name].text;

/** Steps are numbered, as in `ProfilerStep#7`, and would never be taken for the same call. */
export const unnumbered = ({ text, role }: Name): string =>
  (role === 'step' && text.replace(/[ #_]?\d{1,20}$/, '')) || text;

/** A text as a search or a rule must spell it to mean exactly that. A bare `1.5` also fits `1.50`. */
export const quoted = (text: string): string =>
  /^(?:[\p{L}_][\p{L}\p{N}_.:+#@-]*|0|[1-9]\d*)$/u.test(text) ? text : `"${text.replace(/["\\]/g, '\\$&')}"`;
