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

/** A trace's `format` as people write it. That of a .strobe file or a link may be any text. */
export const formatName = (format: string): string =>
  Object.hasOwn(FORMAT_NAMES, format) ? FORMAT_NAMES[format] : format;
