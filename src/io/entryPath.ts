/** An entry's name as a path that stays below its archive, or `undefined` for what macOS adds beside the files. */
export function entryPath(archivePath: string, name: string): string | undefined {
  const parts: string[] = [];
  for (const part of name.split(/[/\\]/)) {
    if (part === '..') parts.pop();
    else if (part !== '' && part !== '.') parts.push(part);
  }
  const last = parts.at(-1);
  if (last === undefined || last.startsWith('._') || parts.includes('__MACOSX')) return undefined;
  return `${archivePath}/${parts.join('/')}`;
}
