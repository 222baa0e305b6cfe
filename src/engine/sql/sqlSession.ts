import { type Remote, transfer, wrap } from 'comlink';
import { TABLE_NAMES, type TableChoice, type TableName } from '../../model/tables/schema';
import { unlessAborted } from '../jobs';
import { crashError, isOutOfMemory } from '../mishaps';
import type { StartedWorker } from '../workers';
import type { Database } from './database';
import { MOST_TABLE_ROWS, type SqlProgress, type SqlResult, type TableRequest, tooManyRows } from './results';
import { usedColumns } from './usedColumns';

export interface SqlOptions extends TableChoice {
  /** Aborting ends the session, since DuckDB cannot be interrupted. */
  signal?: AbortSignal;
  onProgress?(progress: SqlProgress): void;
}

type TableReader = (
  name: TableName,
  choice: TableRequest,
  onPart: (bytes: Uint8Array) => Promise<void>,
  signal: AbortSignal,
) => Promise<void>;

/** These make something that reads its tables only when a later query uses it. */
const LASTING = ['view', 'macro', 'function', 'prepare'];

const isSameChoice = (a: TableChoice, b: TableChoice): boolean =>
  JSON.stringify(a.scope) === JSON.stringify(b.scope) &&
  a.boundariesNs?.length === b.boundariesNs?.length &&
  (a.boundariesNs ?? []).every((boundaries, loop) => boundaries === b.boundariesNs?.[loop]);

/**
 * One trace in DuckDB. A table is copied there when a query first names it, with the columns that the query can read,
 * and again if its rows would differ or more columns are needed.
 */
export class SqlSession {
  private readonly alive = new AbortController();
  private readonly worker: StartedWorker;
  private readonly database: Remote<Database>;
  private readonly loaded = new Map<TableName, TableChoice>();
  /** What queries have made may read tables that a later query does not name. */
  private readonly inViews = new Set<TableName>();
  private last: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly readTable: TableReader,
    start: (onCrash: (cause: string) => void) => StartedWorker,
  ) {
    this.worker = start((cause) => this.crash(cause));
    this.database = wrap<Database>(this.worker.port);
  }

  get hasEnded(): boolean {
    return this.alive.signal.aborted;
  }

  /** Queries run one after the other. */
  run(sql: string, { signal, onProgress, ...choice }: SqlOptions = {}): Promise<SqlResult> {
    const stop = () => this.end(signal?.reason);
    signal?.addEventListener('abort', stop);
    const result = this.last
      .then(() => unlessAborted(this.answer(sql, choice, onProgress), this.alive.signal))
      .catch((error: Error) => {
        // After a trap, what DuckDB holds cannot be trusted.
        if (error.name === 'RuntimeError' || isOutOfMemory(error)) this.crash(error.message ?? error);
        throw this.hasEnded ? this.alive.signal.reason : error;
      });
    this.last = result.catch(() => {});
    return result.finally(() => signal?.removeEventListener('abort', stop));
  }

  end(reason: unknown = new Error('The query was stopped.')): void {
    this.alive.abort(reason);
    this.worker.end();
  }

  private crash(cause: string): void {
    this.end(new Error(`${crashError(cause).message} SQL starts afresh with the next query.`));
  }

  private async answer(sql: string, choice: TableChoice, onProgress: SqlOptions['onProgress']): Promise<SqlResult> {
    onProgress?.({ stage: 'starting' });
    await this.database.start().catch(({ message }: Error) => this.end(new Error(`SQL could not start. ${message}`)));
    const words = new Set(sql.toLowerCase().split(/\W+/));
    for (const name of TABLE_NAMES.filter((name) => words.has(name) || this.inViews.has(name))) {
      if (LASTING.some((word) => words.has(word))) this.inViews.add(name);
      const before = this.loaded.get(name);
      const held = (before && isSameChoice(before, choice) && before.columns) || [];
      const used = usedColumns(this.inViews.has(name) ? '' : sql, name);
      if (used.every((column) => held.includes(column))) continue;
      await this.load(name, { ...choice, columns: [...new Set([...held, ...used])] }, onProgress);
    }
    onProgress?.({ stage: 'running' });
    return this.database.query(sql);
  }

  private async load(name: TableName, choice: TableChoice, onProgress: SqlOptions['onProgress']): Promise<void> {
    this.loaded.delete(name);
    let isFirst = true;
    const insert = async (part: Uint8Array) => {
      const inserted = this.database.load(name, transfer(part, [part.buffer as ArrayBuffer]), isFirst);
      isFirst = false;
      const rows = await inserted;
      onProgress?.({ stage: 'loading', table: name, rows });
      if (rows > MOST_TABLE_ROWS) this.end(tooManyRows(name));
    };
    // The store makes the next part while DuckDB takes this one.
    let inserting = Promise.resolve();
    const onPart = async (part: Uint8Array) => {
      await inserting;
      inserting = insert(part);
      inserting.catch(() => {});
    };
    await this.readTable(name, { ...choice, isForSql: true }, onPart, this.alive.signal);
    await inserting;
    this.alive.signal.throwIfAborted();
    this.loaded.set(name, choice);
  }
}
