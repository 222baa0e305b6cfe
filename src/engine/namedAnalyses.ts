/** These show the trace with the names that the user hid or grouped. Diagnoses, such as findings, are of all of it. */
const NAMED_ANALYSES = [
  'shares',
  'overview',
  'profile',
  'laneTable',
  'occurrences',
  'callTree',
  'fold',
  'search',
] as const;

export type NamedAnalysis = (typeof NAMED_ANALYSES)[number];

export const takesNaming = (name: string): boolean => NAMED_ANALYSES.some((own) => own === name);
