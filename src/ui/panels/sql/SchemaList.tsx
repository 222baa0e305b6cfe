import type { ReactNode } from 'react';
import { type ColumnType, TABLE_SCHEMAS, type TableName, type TableSchema } from '../../../model/tables/schema';

const SQL_TYPES: Record<ColumnType, string> = { integer: 'integer', real: 'double', label: 'text', json: 'JSON text' };

/** A click on a column types its name. */
export function SchemaList({ tables, onPick }: { tables: TableName[]; onPick(word: string): void }): ReactNode {
  return (
    <aside className="side left sql-schema" aria-label="Tables">
      <h3>Tables</h3>
      {tables.map((table) => {
        const { about, columns }: TableSchema = TABLE_SCHEMAS[table];
        return (
          <details key={table}>
            <summary title={about}>{table}</summary>
            <p className="muted">{about}</p>
            {Object.entries(columns).map(([column, [type, meaning]]) => (
              <button key={column} type="button" className="side-item" title={meaning} onClick={() => onPick(column)}>
                <span className="spread">
                  <span>{column}</span>
                  <span className="muted">{SQL_TYPES[type]}</span>
                </span>
              </button>
            ))}
          </details>
        );
      })}
    </aside>
  );
}
