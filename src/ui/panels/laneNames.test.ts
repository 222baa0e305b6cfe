import { expect, test } from 'vitest';
import { briefLaneName, shortened } from './laneNames';

test.each([
  ['Rank 3 · Thread 1', 'Rank 3.1'],
  ['Rank 0 · GPU 0 stream 7', 'R0 GPU0 s7'],
  ['python · GPU 1 stream 24', 'GPU1 s24'],
  ['Rank 0 · pt_autograd_0', 'Rank 0 · pt_autograd_0'],
])('%s is %s on an axis', (name, brief) => expect(briefLaneName(name)).toBe(brief));

test.each([
  ['Process 26439 · BT Service Call 26462', 'BT Se… 26462'],
  ['Process 549 · sh 654', 'sh 654'],
  ['Application 2 · Task 11', '…2 · Task 11'],
])('shortens %s to %s', (name, short) => expect(shortened(name, 12)).toBe(short));
