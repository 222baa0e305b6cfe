/** A first story, from what was found. */
import type { Finding, Structure, TraceInfo } from '../../engine/api';
import { counted, formatCount, formatShare } from '../../model/quantities';
import { formatDuration } from '../../model/time';
import { LONGEST_TEXT } from '../../share/settings/story';

/** More would be a list, and no longer a talk. */
const MOST_FINDINGS = 8;

/** As many whole sentences as fit. */
function fitted(sentences: (string | false | undefined)[]): string {
  const text = sentences.filter(Boolean).join(' ');
  if (text.length <= LONGEST_TEXT) return text;
  const start = text.slice(0, LONGEST_TEXT - 1);
  return start.includes('. ') ? start.slice(0, start.lastIndexOf('. ') + 1) : `${start}…`;
}

/** Past this length a caption is read and no longer heard. */
const COMFORTABLE = 240;

/** `whole` is what the finding's cost is a share of. */
export function captionOf({ id, title, share, evidence, advice }: Finding, whole: string): string {
  if (id === 'loop') return fitted([`A loop runs for ${title}.`, evidence]);
  const cost = share > 0 ? ` That costs ${formatShare(share).replace('<', 'under ')} of the ${whole}.` : '';
  const claim = `${title}.${cost}`;
  const [fact, remedy] = [evidence, advice].map((text) => text?.split(/(?<=[^.]\.) (?=\p{Lu})/u)[0]);
  return fitted([claim, fact, `${claim} ${fact} ${remedy}`.length <= COMFORTABLE && remedy]);
}

type Sizes = Pick<TraceInfo, 'title' | 'rankCount' | 'cpuCount' | 'durationNs' | 'timeAxis' | 'cutOf'>;

export function overviewCaption(info: Sizes, structure: Pick<Structure, 'loops'>, findings: Finding[]): string {
  const { title, rankCount, cpuCount, durationNs, timeAxis, cutOf } = info;
  const size = rankCount > 0 ? counted(rankCount, 'rank') : cpuCount > 0 && counted(cpuCount, 'CPU');
  const extent =
    timeAxis === 'none'
      ? `the traffic between ${size}`
      : timeAxis === 'logical'
        ? `the predicted communication of ${size}`
        : `a ${cutOf ? 'cut' : 'run'} of ${formatDuration(durationNs)}${size ? ` on ${size}` : ''}`;
  const costly = findings.filter(({ share }) => share > 0).length;
  return fitted([
    `This is ${title}, ${extent}.`,
    structure.loops.length > 1 && `It has ${formatCount(structure.loops.length)} loops.`,
    costly > 0 &&
      (costly > 1
        ? `${formatCount(costly)} findings say where it loses time.`
        : 'One finding says where it loses time.'),
    findings.every(({ id }) => id === 'loop') && 'No finding names a fault.',
  ]);
}

/** The representative iterations, then the rest by cost. */
export function findingsToTell(findings: Finding[]): Finding[] {
  const loops = findings.filter(({ id }) => id === 'loop').slice(0, 2);
  const rest = findings.filter(({ id }) => id !== 'loop').sort((a, b) => b.share - a.share);
  return [...loops, ...rest.slice(0, MOST_FINDINGS)];
}
