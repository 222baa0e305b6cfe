/** One line of the table: a figure of Strobe's beside what it is held against. */
export interface Result {
  what: string;
  strobe: string;
  peer?: string;
  goal: string;
  /** Left out if it could not be judged. */
  met?: boolean;
}

export interface Measurement {
  /** What the arguments of `npm run bench` are matched against. */
  name: string;
  run(): Result[] | Promise<Result[]>;
}

export const megabytes = (bytes: number): string => `${Math.round(bytes / 1e6).toLocaleString('en')} MB`;
