import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { findSources } from './findSources';

test('an included file is found after a line of a million spaces', () => {
  const folder = mkdtempSync(join(tmpdir(), 'strobe-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, 'a.c'), `${' '.repeat(1e6)}\n # include "b.h"\n`);
  writeFileSync(join(folder, 'b.h'), '');
  expect(findSources([join(folder, 'a.c')], []).files.map(({ path }) => path)).toEqual(['a.c', 'b.h']);
});
