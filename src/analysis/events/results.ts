/** How often a name occurs. Lists of them have the most frequent first. */
export interface NameCount {
  name: string;
  count: number;
}
