/** Arrow's values as plain ones. DuckDB can cast them itself, but garbles those within lists when it does. */
import { DataType, type MapRow, type StructRow, type Vector } from 'apache-arrow';
import type { SqlValue } from './results';

const exactly = (value: bigint): number | string =>
  Number.isSafeInteger(Number(value)) ? Number(value) : String(value);

export const isNumeric = (type: DataType): boolean =>
  DataType.isInt(type) || DataType.isFloat(type) || DataType.isDecimal(type);

function unwrap(value: unknown, type: DataType): unknown {
  if (value === null || value === undefined) return null;
  if (DataType.isDecimal(type))
    return type.scale === 0 ? exactly(BigInt(`${value}`)) : Number(`${value}e-${type.scale}`);
  if (DataType.isTimestamp(type) || DataType.isDate(type)) return new Date(value as number).toJSON();
  if (DataType.isList(type) || DataType.isFixedSizeList(type)) {
    return Array.from(value as Vector, (item) => unwrap(item, type.valueType));
  }
  if (DataType.isStruct(type)) {
    return Object.fromEntries(
      Array.from(value as StructRow, ([key, member], place) => [key, unwrap(member, type.children[place].type)]),
    );
  }
  if (DataType.isMap(type)) {
    return Object.fromEntries(
      Array.from(value as MapRow, ([key, member]) => [plain(key, type.keyType), unwrap(member, type.valueType)]),
    );
  }
  if (ArrayBuffer.isView(value)) return String(value);
  return typeof value === 'bigint' ? exactly(value) : value;
}

export function plain(value: unknown, type: DataType): SqlValue {
  const own = unwrap(value, type);
  if (own === null) return undefined;
  return typeof own === 'number' || typeof own === 'string' ? own : JSON.stringify(own);
}
