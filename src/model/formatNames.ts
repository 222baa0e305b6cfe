const FORMAT_NAMES: Record<string, string> = {
  paraver: 'Paraver',
  otf2: 'OTF2',
  paje: 'Pajé',
  'ompi-monitoring': 'MPI monitoring',
  'strobe-monitor': 'Strobe monitor',
  matrix: 'Matrix',
  ctf: 'CTF',
  ftrace: 'ftrace',
  perf: 'perf script',
  perfetto: 'Perfetto',
  'chrome-json': 'Chrome JSON',
  'cell-pdt': 'Cell',
  predicted: 'Prediction',
};

/** A trace's `format` as people write it. */
export const formatName = (format: string): string => FORMAT_NAMES[format] ?? format;
