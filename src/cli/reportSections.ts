import { findingsSection } from './sections/findings';
import { loopsSection } from './sections/loops';
import { matrixSection } from './sections/matrix';
import { profileSection } from './sections/profile';
import { summarySection } from './sections/summary';
import { warningsSection } from './sections/warnings';

/** The keys of `strobe report`, in the order printed. */
export const SECTIONS = {
  summary: summarySection,
  profile: profileSection,
  matrix: matrixSection,
  loops: loopsSection,
  findings: findingsSection,
  warnings: warningsSection,
};

export type ReportKey = keyof typeof SECTIONS;

export const REPORT_KEYS = Object.keys(SECTIONS) as ReportKey[];
