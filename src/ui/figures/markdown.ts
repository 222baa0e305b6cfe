import type { Finding } from '../../engine/api';
import { formatShare } from '../../model/quantities';

/**
 * One line that CommonMark and GitHub show as it is written. An underscore within a word does nothing there, so
 * `MPI_Wait` stays readable in the file itself.
 */
export const markdownText = (text: string): string =>
  text
    .replace(/\s+/g, ' ')
    .trim()
    .replace(
      /[\\`*[\]<>&|~$#@]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|^[-+=]|(?<=^\d+)[.)](?= |$)|:(?=\/\/)|(?<=www)\./giu,
      '\\$&',
    );

interface Report {
  title: string;
  facts: string;
  /** What costs are shares of, such as `run`. */
  whole: string;
  findings: Pick<Finding, 'title' | 'share' | 'evidence' | 'advice'>[];
}

export function findingsAsMarkdown({ title, facts, whole, findings }: Report): string {
  const sections = findings.flatMap(({ title, share, evidence, advice }) => [
    `## ${markdownText(title)}`,
    share > 0 && `**Cost:** ${markdownText(formatShare(share))} of the ${whole}`,
    markdownText(evidence),
    advice && `**What to try:** ${markdownText(advice)}`,
  ]);
  const body = findings.length > 0 ? sections : ['Nothing stands out.'];
  return `${[`# Findings for ${markdownText(title)}`, markdownText(facts), ...body].filter(Boolean).join('\n\n')}\n`;
}
