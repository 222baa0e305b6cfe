/** DuckDB, cut off from all but the tables that it is given. It blocks, so it has a worker to itself. */
import type { DuckDBBindings, DuckDBConnection } from '@duckdb/duckdb-wasm/blocking';
import type { DataType } from 'apache-arrow';
import type { TableName } from '../../model/tables/schema';
import { MACROS } from './macros';
import { MOST_RESULT_CELLS, MOST_RESULT_ROWS, type SqlResult, type SqlValue } from './results';
import { isNumeric, plain } from './values';

const SETTINGS = `
  SET autoinstall_known_extensions = false;
  SET autoload_known_extensions = false;
  SET allow_community_extensions = false;
  SET memory_limit = '3500MB';
  SET temp_directory = '';
  SET enable_external_access = false;
  SET lock_configuration = true`;

export class Database {
  private readonly connection: Promise<DuckDBConnection>;

  constructor(bindings: Promise<DuckDBBindings>) {
    this.connection = bindings.then((duck) => {
      duck.open({ query: { castBigIntToDouble: false } });
      const connection = duck.connect();
      connection.query(SETTINGS);
      connection.query(MACROS);
      return connection;
    });
  }

  async start(): Promise<void> {
    await this.connection;
  }

  /** The first part takes the place of a table of that name. Gives the number of rows so far. */
  async load(name: TableName, part: Uint8Array, isFirst: boolean): Promise<number> {
    const connection = await this.connection;
    if (isFirst) connection.query(`DROP TABLE IF EXISTS ${name}`);
    connection.insertArrowFromIPCStream(part, { name, create: isFirst });
    return Number(connection.query(`SELECT count(*) FROM ${name}`).getChildAt(0)?.get(0));
  }

  /** The result of the last statement. */
  async query(sql: string): Promise<SqlResult> {
    const connection = await this.connection;
    const startMs = performance.now();
    const reader = (await connection.send(sql, true)).open();
    const { fields } = reader.schema;
    // DuckDB has its own release of Arrow.
    const types = fields.map(({ type }) => type as DataType);
    const mostRows = Math.min(MOST_RESULT_ROWS, Math.floor(MOST_RESULT_CELLS / fields.length));
    const rows: SqlValue[][] = [];
    for (const batch of reader) {
      const vectors = fields.map((_, column) => batch.getChildAt(column));
      for (let row = 0; row < batch.numRows && rows.length <= mostRows; row++) {
        rows.push(vectors.map((vector, column) => plain(vector?.get(row), types[column])));
      }
      if (rows.length > mostRows) break;
    }
    return {
      columns: fields.map(({ name }, column) => ({
        name,
        isNumeric: isNumeric(types[column]),
      })),
      rows: rows.slice(0, mostRows),
      isCut: rows.length > mostRows,
      elapsedMs: performance.now() - startMs,
    };
  }
}
