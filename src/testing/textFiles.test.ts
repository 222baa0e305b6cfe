/** Every text input, as people save it: the result is that of the clean file, or a message that names the cause. */

import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { readHosts } from '../analysis/placement/hosts';
import { decodeText, readTopologyText, topologyOfXml } from '../engine/api';
import { readSources } from '../engine/predict/readSources';
import { readBlobExtent } from '../io/blob';
import { readSavedView } from '../share/savedView';
import { inOneRun, typedListing } from './cell/listing';
import { jsonSequence } from './ctf/shapes';
import { listEventLines } from './eventLines';
import { fixturePath } from './fixtures';
import { type Files, inputsOf, readTrace } from './openHere';
import { PajeWriter } from './paje';
import { sentValues } from './slicing';

const fixture = (name) => readFileSync(fixturePath(name), 'utf8');
const lines = (...all) => `${all.flat().join('\n')}\n`;

/** Events are listed, since they keep their offsets in the file. */
async function asTrace(files: Files) {
  const trace = await readTrace(files);
  const batches = trace.batches.map((batch) => ({ ...batch, events: undefined }));
  return { ...trace, title: undefined, batches, events: listEventLines(trace) };
}

const asProgram = async (files: Files) => sentValues((await readSources(inputsOf(files), readBlobExtent)).files);
const asText = (read) => async (files: Files) => read(decodeText(Buffer.from(Object.values(files)[0])));

interface Input {
  /** The first is the one that is saved in other ways. */
  files: Files;
  read?: (files: Files) => Promise<unknown>;
  /** The keywords, if they may be in either case. */
  keywords?: RegExp;
  /** The ways that do not apply, or that give another result by right. */
  except?: string[];
}

const PARAVER = {
  'run.prv': fixture('paraver/ping-pong.prv'),
  'run.pcf': fixture('paraver/ping-pong.pcf').replace('Running', 'Café'),
  'run.row': fixture('paraver/ping-pong.row').replace('left', 'Café'),
};
const ofParaver = (name) => ({ [name]: PARAVER[name], ...PARAVER });
const FTRACE = fixture('ftrace/trace.txt').replace('load page', 'Café');
const paje = new PajeWriter();
const SPU_PROBES = ['spu_bind_context__enter', 'spu_unbind_context__enter'];
const BYTE = { type: 'fixed-length-unsigned-integer', length: 8, 'byte-order': 'little-endian' };
const CTF_STREAM = Uint8Array.of(1, 2, 3);
const pair = (me, peer) => `E\t${me}\t${peer}\t16 bytes\t2 msgs sent\t0,0,0,0,2${',0'.repeat(61)}`;
const WORLD = 'D\tMPI_COMM_WORLD\tprocs: 0,1';
const rankReport = (me) => ['# POINT TO POINT', pair(me, 1 - me), '# OSC', '# COLLECTIVES', WORLD];
const ALONE = ['gzip', 'another name', 'a name in capitals'];
/** A compiler goes by the extension, and keeps a string's bytes. */
const SOURCE = ['another name', 'a name in capitals'];

const C_PROGRAM = lines(
  '#include <mpi.h>',
  '#define TWICE(x) (2 * (x)) // Café',
  'int main(int argc, char **argv) {',
  '  int n = TWICE(21);',
  '  MPI_Send(&n, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);',
  '}',
);
const fortran = (...body) =>
  lines(
    ['program a', 'use mpi', ...body, 'call mpi_send(n, 1, mpi_integer, 0, 0, mpi_comm_world, i)', 'end'].map((line) =>
      /^( {5}&|!)/.test(line) ? line : `      ${line}`,
    ),
  );
const FORTRAN_WORDS = /program|use|call|mpi_\w+|end/g;

const INPUTS: Record<string, Input> = {
  'a Paraver trace': { files: ofParaver('run.prv'), keywords: /#Paraver|_ns|^c/gm },
  'a .pcf': { files: ofParaver('run.pcf'), keywords: /STATES|EVENT_TYPE|VALUES/g },
  'a .row': { files: ofParaver('run.row'), keywords: /LEVEL THREAD SIZE/g },
  Pajé: {
    files: {
      'run.paje': lines(
        paje.smpiPreamble(2),
        paje.line('PushState', 1, 'S', 'p0', 'Café'),
        paje.line('PopState', 5, 'S', 'p0'),
      ),
    },
    keywords: /^%.*/gm,
  },
  // It has a message of two lines, and blanks between those are the message's own.
  ftrace: {
    files: { 'trace.txt': FTRACE },
    except: ['blanks at the ends of lines', 'blank lines with spaces and CRLF'],
  },
  systrace: {
    files: {
      'trace.html': `<!DOCTYPE html>\n<script class="trace-data" type="application/text">\n${FTRACE.replace('\n and', ' and')}</script>\n`,
    },
    keywords: /DOCTYPE html/g,
  },
  'perf script': { files: { 'perf.txt': fixture('perf/script.txt').replaceAll('main', 'Café') } },
  'an nm listing': {
    files: {
      'app.nm': lines('0000000000401000 T Café', '0000000000401100 T other'),
      'trace.txt': lines(
        ['entry', 'exit'].map((end, i) => `a-7 [000] .... 1.00000${i}: funcgraph_${end}: func=0x401000 depth=0`),
      ),
    },
  },
  'Chrome JSON': {
    files: {
      'trace.json': lines(
        JSON.stringify(
          { traceEvents: [0, 2].map((ts) => ({ ph: 'X', name: 'Café', ts, dur: 1, args: { a: [1] } })) },
          null,
          1,
        ),
      ),
    },
  },
  'a Cell listing': {
    files: {
      'run.cell': typedListing([...inOneRun(['spe:1 30 25 mutex_lock lock=0xab miss=0']), 'ppe:7 2000 - trace_end']),
    },
    keywords: /.+/g,
  },
  sputrace: {
    files: { log: lines(SPU_PROBES.map((probe, i) => `[5.00000${i}000] 9: ${probe} (ctxthread = 11, spu = 0)`)) },
  },
  'a switch log': {
    files: { 'spu/a/switch_log': lines('7.000000100 0 0 0 8', '7.000000200 0 1 0 16') },
    except: ['another name', 'a name in capitals'],
  },
  TSDL: {
    files: {
      metadata: lines(
        '/* CTF 1.8 */',
        'typealias integer { size = 8; } := u8; // a byte',
        'trace { major = 1; minor = 8; byte_order = le; };',
        'stream { event.header := struct { u8 timestamp; }; };',
        'event { name = "Café"; };',
      ),
      stream: CTF_STREAM,
    },
  },
  'CTF 2 metadata': {
    files: {
      metadata: jsonSequence([
        { type: 'clock-class', id: 'c', frequency: 1e9 },
        {
          type: 'data-stream-class',
          'default-clock-class-id': 'c',
          'event-record-header-field-class': {
            type: 'structure',
            'member-classes': [{ name: 't', 'field-class': { ...BYTE, roles: ['default-clock-timestamp'] } }],
          },
        },
        { type: 'event-record-class', name: 'Café' },
      ]),
      stream: CTF_STREAM,
    },
  },
  'a matrix': { files: { 'm.csv': lines('# Café', 'target,source,bytes', '0,2,300', '1,0,100') }, keywords: /.+/g },
  "Open MPI's monitoring": { files: { 'job.out': lines('Café', rankReport(0), rankReport(1)) }, keywords: /^#.*/gm },
  "Strobe's monitor": {
    files: { 'run.prof': lines('# STROBE MONITOR 1', 'H\t0\tCafé\t8\t3', pair(0, 1), 'H\t1\tb\t8\t0', WORLD) },
    keywords: /^#.*/gm,
  },
  'hwloc XML': { files: { 'node.xml': fixture('hwloc/numa-v2.xml') }, read: asText(topologyOfXml), except: ALONE },
  'a topology': {
    files: { topology: lines('package:2', 'core:4') },
    read: asText(readTopologyText),
    keywords: /.+/g,
    except: ALONE,
  },
  'a host file': {
    files: { hosts: lines('# Café', 'a slots=2', 'b[1-2]:4') },
    read: asText(readHosts),
    keywords: /slots/g,
    except: ALONE,
  },
  'a saved view': {
    files: {
      'view.json': lines(JSON.stringify({ format: 'strobe-view', version: 1, name: 'a', search: 'Café' }, null, 1)),
    },
    read: asText(readSavedView),
    except: ALONE,
  },
  C: { files: { 'a.c': C_PROGRAM }, read: asProgram, except: SOURCE },
  'free Fortran': {
    files: { 'a.f90': fortran('! Café', 'n = 2 * &', '21') },
    read: asProgram,
    keywords: FORTRAN_WORDS,
    except: ['another name'],
  },
  'fixed Fortran': {
    files: { 'a.f': fortran('! Café', 'n = 2 *', '     & 21') },
    read: asProgram,
    keywords: FORTRAN_WORDS,
    except: ['another name'],
  },
  "a program's input": {
    files: { 'n.in': lines('42'), 'a.f90': fortran("open(10, file='n.in')", 'read(10, *) n') },
    read: asProgram,
    except: SOURCE,
  },
};

const crlf = (text) => text.replaceAll('\n', '\r\n');
const utf16 = (text) => Buffer.from(`\ufeff${text}`, 'utf16le');
const swapCase = (word) => (word === word.toUpperCase() ? word.toLowerCase() : word.toUpperCase());

interface Way {
  content?: (text: string, input: Input) => string | Uint8Array;
  name?: (name: string) => string;
  /** What a refusal or a warning must say, if the result may differ. */
  cause?: RegExp;
}

const WAYS: Record<string, Way> = {
  CRLF: { content: crlf },
  'a BOM': { content: (text) => `\ufeff${text}` },
  'blank lines': { content: (text) => `\n${text.replaceAll('\n', '\n\n')}` },
  'blank lines with spaces and CRLF': { content: (text) => crlf(`\ufeff \n${text.replaceAll('\n', '\n \t\n')}`) },
  'blanks at the ends of lines': { content: (text) => text.replaceAll('\n', ' \t\n') },
  'no last newline': { content: (text) => text.trimEnd(), cause: /no line end/ },
  'UTF-16 from PowerShell': { content: (text) => utf16(crlf(text)) },
  'big-endian UTF-16': { content: (text) => utf16(text).swap16() },
  'keywords in the other case': {
    content: (text, { keywords }) => (keywords ? text.replace(keywords, swapCase) : text),
  },
  gzip: { content: (text) => gzipSync(utf16(text)), name: (name) => `${name}.gz` },
  'another name': { name: () => 'résumé (1).txt' },
  'a name in capitals': { name: (name) => name.toUpperCase() },
  'Latin-1': { content: (text) => Buffer.from(text, 'latin1'), cause: /not UTF-8/ },
  'CR alone': { content: (text) => text.replaceAll('\n', '\r'), cause: /CR alone/ },
};

describe.each(Object.entries(INPUTS))('%s', (_, input) => {
  const { files, read = asTrace, except = [] } = input;
  const [[name, text], ...others] = Object.entries(files);

  test('is read cleanly, with its accents', async () => {
    const clean = await read(files);
    expect(clean.diagnostics ?? []).toEqual([]);
    expect(Object.keys(clean).length).toBeGreaterThan(0);
    if (read !== asTrace || !/^[^#]*Café/m.test(text) || clean.format === 'ompi-monitoring') return;
    expect(JSON.stringify([clean.names, clean.lanes, clean.eventClasses])).toContain('Café');
  });

  test.each(Object.entries(WAYS).filter(([way]) => !except.includes(way)))('with %s', async (_, way) => {
    const saved = { [way.name?.(name) ?? name]: way.content?.(text, input) ?? text, ...Object.fromEntries(others) };
    const result = await read(saved).catch(({ message }) => ({ diagnostics: [{ message }] }));
    const said = result.diagnostics?.map(({ message }) => message).join('\n');
    if (said) expect(said).toMatch(way.cause ?? /^$/);
    else expect(result).toEqual(await read(files));
  });
});

test.each([
  ['a.c', C_PROGRAM.replace('TWICE(21)', 'sizeof "déjà" - 1')],
  ['a.f90', fortran("n = len('déjà')")],
])('a string in %s has the bytes that it was saved with', async (name, text) => {
  expect(await asProgram({ [name]: text })).toEqual([6]);
  expect(await asProgram({ [name]: Buffer.from(text, 'latin1') })).toEqual([4]);
  expect(
    await asProgram({
      [name]: Buffer.concat([Buffer.from(text), Buffer.from(name === 'a.c' ? '//é' : '!é', 'latin1')]),
    }),
  ).toEqual([6]);
});
