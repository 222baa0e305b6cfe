import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findingsAsMarkdown, markdownText } from './markdown';

test('text is one line with no markup left, and unescapes to itself', () => {
  const text = fc.string({ unit: fc.constantFrom(...'\\`*_[]()<>&|~$#!=+-.:/ \na1'), maxLength: 12 });
  fc.assert(
    fc.property(text, (raw) => {
      const written = markdownText(raw);
      expect(written.replace(/\\(.)/g, '$1')).toBe(raw.replace(/\s+/g, ' ').trim());
      const bare = written.replace(/\\./g, '?');
      expect(bare).not.toMatch(/[\\`*[\]<>&|~$#\n]|^[-+=]|^\d+[.)]( |$)|:\/\/|(?<![a1])_|_(?![a1])/);
    }),
    { seed: 7, numRuns: 500 },
  );
});

test('findings have a heading, a cost, evidence and advice', () => {
  const findings = [
    { title: '3 iterations', share: 0, evidence: '1.5 ms each.' },
    { title: '<b>x</b> is slow', share: 0.14, evidence: '=MPI_Wait\n# waits', advice: 'See [a](http://b).' },
  ];
  expect(findingsAsMarkdown({ title: '__run__', facts: '4 ranks', whole: 'run', findings }).split('\n\n')).toEqual([
    '# Findings for \\_\\_run\\_\\_',
    '4 ranks',
    '## 3 iterations',
    '1.5 ms each.',
    '## \\<b\\>x\\</b\\> is slow',
    '**Cost:** 14% of the run',
    '\\=MPI_Wait \\# waits',
    '**What to try:** See \\[a\\](http\\://b).\n',
  ]);
});
