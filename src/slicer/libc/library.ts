import type { SourceFile } from '../../model/prediction';
import { DECLARATIONS } from './source/declarations';
import { GETOPT } from './source/getopt';
import { STDIO } from './source/stdio';
import { STDLIB } from './source/stdlib';
import { STRING } from './source/string';

/** The part of the library that is written in C, so that slicing sees its callbacks and where its pointers lead. */
export const LIBRARY: SourceFile = { path: '', text: [DECLARATIONS, STRING, STDLIB, STDIO, GETOPT].join('\n') };
