import { expect, test } from 'vitest';
import { SOURCE_DEFAULTS } from '../../share/settings/prediction';
import { faultyDefine, fromCommonFolder, requestOf, wordsOf } from './settings';

test('quotes hold a word together, and one that is left open stays', () => {
  expect(wordsOf(` 40  "a b" --x='c "d"' "" it's`)).toEqual(['40', 'a b', '--x=c "d"', '', "it's"]);
});

test('defines and folders may come with their flags, and typed input becomes a file', () => {
  const choice = { ...SOURCE_DEFAULTS, defines: '-DN=4 -D FAST M=2', includes: '-Iinc lib', stdin: '7' };
  const [files, settings] = requestOf([], choice);
  expect(settings).toMatchObject({ defines: ['N=4', 'FAST', 'M=2'], includeFolders: ['inc', 'lib'] });
  expect(files).toEqual([{ path: settings.input, text: '7\n' }]);
  expect([faultyDefine(choice.defines), faultyDefine('N=1 -O2')]).toEqual([undefined, '-O2']);
});

test('files are named from the folder that holds them all', () => {
  const named = (...paths: string[]) =>
    fromCommonFolder(paths.map((path) => ({ path, text: '' }))).map(({ path }) => path);
  expect(named('app/samples/a.c')).toEqual(['a.c']);
  expect(named('x/src/a.c', 'x/src2/b.c', 'x/in.txt')).toEqual(['src/a.c', 'src2/b.c', 'in.txt']);
  expect(named('/x/a.c', 'b.c')).toEqual(['/x/a.c', 'b.c']);
});
