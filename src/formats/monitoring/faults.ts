import type { Fault } from '../../model/diagnostics';

export const BAD_LINE: Fault = {
  code: 'bad-line',
  one: 'A line of the monitor is damaged, and its traffic was dropped',
  many: '# lines of the monitor are damaged, and their traffic was dropped',
};

export const BAD_HISTOGRAM: Fault = {
  code: 'bad-histogram',
  one: 'A histogram is damaged, so the message sizes leave out a pair of ranks',
  many: '# histograms are damaged, so the message sizes leave out as many pairs of ranks',
};

export const UNKNOWN_RANK: Fault = {
  code: 'unknown-rank',
  one: 'A line names a rank outside MPI_COMM_WORLD, and was dropped',
  many: '# lines name ranks outside MPI_COMM_WORLD, and were dropped',
};

export const MISSING_RANKS: Fault = {
  code: 'missing-ranks',
  one: "A rank's output is missing, so what it sent is too. Open the .prof files of all ranks together, or their folder",
  many: 'The output of # ranks is missing, so what they sent is too. Open the .prof files of all ranks together, or their folder',
};

export const CUT_OFF: Fault = {
  code: 'cut-off',
  one: 'The output is cut off before its list of communicators, so traffic and ranks may be missing',
  many: '# files are cut off before their lists of communicators, so traffic and ranks may be missing',
};

export const REPEATED_RUNS: Fault = {
  code: 'repeated-runs',
  one: 'Ranks report more than once, as when a job calls mpirun several times. The traffic of all runs was added up; to see one, save its output apart',
};

export const MIXED_RUNS: Fault = {
  code: 'mixed-runs',
  one: 'The files differ on the size of MPI_COMM_WORLD, so some are left from another run. All were added up',
};

export const MODE_ONE: Fault = {
  code: 'collectives-not-apart',
  one: 'The messages inside collectives are counted as point-to-point traffic, as with pml_monitoring_enable 1. Run with pml_monitoring_enable 2 to tell them apart',
};
