/** `arg(args, 'key')`, in SQL. DuckDB's own JSON functions are an extension, which it would have to download. */

const STRING = String.raw`"(?:[^"\\]|\\.)*"`;
const DEEPEST_VALUE = 8;

/** JSON without white space, with brackets to this depth. */
function bracketed(depth: number): string {
  const inner = depth > 1 ? `|${bracketed(depth - 1)}` : '';
  return String.raw`[\[{](?:${STRING}|[^\[\]{}"]${inner})*[\]}]`;
}

const VALUE = String.raw`${STRING}|[^\[\]{}",]+|${bracketed(DEEPEST_VALUE)}`;
const PIECES = String.raw`(?i)\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}|\\u[0-9a-f]{4}|\\.|[^\\]+`;

/** Of a key that occurs twice, the last counts. Where no object is within another, members need not be told apart. */
export const MACROS = String.raw`
CREATE MACRO json_member(json, key) AS nullif(
  CASE WHEN NOT contains(json, '"' || key || '":') THEN ''
  WHEN NOT contains(json, ':{') AND NOT contains(json, '[{') AND NOT contains(json, ',{')
    THEN regexp_extract(string_split(',' || json[2:], ',"' || key || '":')[2:][-1], '^(${VALUE})', 1)
  ELSE regexp_extract(json, '^\{(?:${STRING}:(?:${VALUE}),)*"' || regexp_escape(key) || '":(${VALUE})', 1) END, '');
CREATE MACRO json_unit(digits) AS ('0x' || digits)::INTEGER;
CREATE MACRO json_character(piece) AS CASE
  WHEN piece[1] != '\' THEN piece
  WHEN length(piece) = 12 THEN chr(65536 + (json_unit(piece[4:6]) & 1023) * 1024 + (json_unit(piece[10:]) & 1023))
  WHEN length(piece) = 6 THEN chr(if(json_unit(piece[3:]) BETWEEN 55296 AND 57343, 65533, json_unit(piece[3:])))
  ELSE translate(piece[2], 'bfnrt', chr(8) || chr(12) || chr(10) || chr(13) || chr(9)) END;
CREATE MACRO json_text(value) AS CASE
  WHEN value[1] != '"' THEN nullif(value, 'null')
  WHEN NOT contains(value, '\') THEN value[2:-2]
  ELSE array_to_string([json_character(piece) FOR piece IN regexp_extract_all(value[2:-2], '${PIECES}')], '') END;
CREATE MACRO arg(args, key) AS [json_text(found) FOR found IN [json_member(args, key)]][1]`;
