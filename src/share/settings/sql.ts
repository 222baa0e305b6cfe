import { type Codecs, text, texts } from '../codecs';

/** A query that comes in a link is only text until the user runs it. */
export interface SqlSettings {
  sql?: string;
  /** The queries whose results are lanes of the timeline. */
  sqlLanes: string[];
}

export const MOST_SQL_LANES = 4;

export const SQL_DEFAULTS: SqlSettings = { sqlLanes: [] };

export const SQL_CODECS: Codecs<SqlSettings> = {
  sql: text,
  sqlLanes: { ...texts, read: (words) => [...new Set(words)].slice(0, MOST_SQL_LANES) },
};
