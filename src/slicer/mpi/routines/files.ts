/** MPI-IO. Like other output, what is written is dropped, and the calls leave no spans. What is read is not known. */

import { Refused } from '../../refusal';
import { isWanted } from '../buffer';
import { ANY_SOURCE, ANY_TAG, NULL_HANDLE } from '../constants';
import { writeStatus } from '../request';
import { type Body, type MpiRoutine, routine, unanswered } from '../signature';

const OPEN_FILE = 1;

const nothing: Body = () => undefined;

/** The last parameter is a status, or the request of a transfer that `isStarted`, which is complete at once. */
function transfer(name: string, isStarted: boolean): MpiRoutine {
  const reads = name.includes('read');
  const offset = name.includes('_at') ? ' long' : '';
  const signature = `int${offset} ${reads ? '>int[]' : 'unused'} int int ${isStarted ? '>int' : '>status'}`;
  const body: Body = (process, ...values) => {
    const [buffer, count, type, outcome] = values.slice(-4);
    if (reads && isWanted(buffer)) {
      throw new Refused('unsupported', `The communication depends on what MPI_File_${name} reads, which is not known.`);
    }
    if (isStarted) return process.setInt(outcome, NULL_HANDLE);
    writeStatus(process, outcome, ANY_SOURCE, ANY_TAG, count * process.type(type).size);
    return undefined;
  };
  return routine(`File_${name}`, signature, body, reads ? { varies: 'environment' } : {});
}

const forms = (suffixes: string[]): string[] => ['read', 'write'].flatMap((verb) => suffixes.map((end) => verb + end));

const COMMON_FORMS = ['', '_all', '_at', '_at_all', '_shared'];

const IGNORED = {
  delete: 'unused int',
  set_view: 'int long int int unused int',
  set_size: 'int long',
  preallocate: 'int long',
  seek: 'int long int',
  seek_shared: 'int long int',
  sync: 'int',
  set_atomicity: 'int int',
  set_errhandler: 'int int',
  set_info: 'int int',
};

export const FILE_ROUTINES: MpiRoutine[] = [
  routine('File_open', 'unused unused int int >int', (process, ...values) => process.setInt(values[4], OPEN_FILE)),
  routine('File_close', '>int', (process, handle) => process.setInt(handle, NULL_HANDLE)),
  ...Object.entries(IGNORED).map(([name, signature]) => routine(`File_${name}`, signature, nothing)),
  ...forms([...COMMON_FORMS, '_ordered']).map((name) => transfer(name, false)),
  ...forms(COMMON_FORMS).map((name) => transfer(`i${name}`, true)),
  ...['size', 'position', 'position_shared'].map((name) => unanswered(`File_get_${name}`, 'int >long')),
  ...['info', 'amode', 'atomicity'].map((name) => unanswered(`File_get_${name}`, 'int >int')),
];
