const FORMAT_NAMES: Record<string, string> = {
  paraver: 'Paraver',
  otf2: 'OTF2',
  ctf: 'CTF',
  ftrace: 'ftrace',
  perf: 'perf script',
  'cell-pdt': 'Cell listing',
};

/** A trace's `format` as people write it. */
export const formatName = (format: string): string => FORMAT_NAMES[format] ?? format;
