import { expect, test } from 'vitest';
import { formatName } from './formatNames';

test('an unknown format keeps its own name, whatever that is', () =>
  expect(['otf2', 'newer', '__proto__'].map(formatName)).toEqual(['OTF2', 'newer', '__proto__']));
