/** From what the user typed to what the slicer is asked. */
import type { PredictionSettings, SourceFile } from '../../model/prediction';
import type { RunChoice } from '../../share/settings/prediction';

const STANDARD_INPUT = '(standard input)';

/** Quotes hold a word together, as in a shell. Nothing is expanded. */
export const wordsOf = (text: string): string[] =>
  Array.from(text.matchAll(/(?:"[^"]*"|'[^']*'|\S)+/g), ([word]) => word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'));

/** They may be pasted from a compiler's command line. */
const withoutFlag = (flag: string, text: string): string[] =>
  wordsOf(text)
    .map((word) => (word.startsWith(flag) ? word.slice(flag.length) : word))
    .filter(Boolean);

export const faultyDefine = (text: string): string | undefined =>
  withoutFlag('-D', text).find((word) => !/^[A-Za-z_]\w*(\([^)]*\))?(=|$)/.test(word));

/** Names files from the folder that holds them all, so that a pin in a link holds wherever they are kept. */
export function fromCommonFolder(files: SourceFile[]): SourceFile[] {
  let folder = files[0]?.path.replace(/[^/]*$/, '') ?? '';
  for (const { path } of files) while (!path.startsWith(folder)) folder = folder.replace(/[^/]*\/$/, '');
  return files.map(({ path, text }) => ({ path: path.slice(folder.length), text }));
}

export function requestOf(files: SourceFile[], choice: RunChoice): [inputs: SourceFile[], PredictionSettings] {
  const { ranks, args, defines, includes, stdin, pins } = choice;
  const typed = stdin ? [{ path: STANDARD_INPUT, text: stdin.endsWith('\n') ? stdin : `${stdin}\n` }] : [];
  const settings = {
    ranks,
    args: wordsOf(args),
    defines: withoutFlag('-D', defines),
    includeFolders: withoutFlag('-I', includes),
    pins,
    input: typed[0]?.path,
  };
  return [[...files, ...typed], settings];
}
