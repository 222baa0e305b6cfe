import { writeFragment } from '../../share/fragment';
import { STORY_DEFAULTS } from '../../share/settings/story';
import { DEFAULT_VIEW, type View } from '../../share/view';

export type Additions = Pick<View, 'notes' | 'story'>;

export const additionsOf = ({ notes, story }: Additions): Additions => ({ notes, story });

const textOf = (additions: Additions): string => writeFragment({ ...DEFAULT_VIEW, ...additions });

/** The notes and stories that one input has had. Each version leads to the latest that was made from it. */
export class Versions {
  private current: { latest: Additions } = { latest: STORY_DEFAULTS };
  private readonly lines = new Map<string, { latest: Additions }>();

  edit(additions: Additions): void {
    this.current.latest = additions;
    this.lines.set(textOf(additions), this.current);
  }

  /** What to show for a view that comes with these, and what is put aside for that, if anything. */
  arrive(additions: Additions): { shown: Additions; replaced?: Additions } {
    const before = this.current;
    const text = textOf(additions);
    if (text !== '') {
      this.current = this.lines.get(text) ?? { latest: additions };
      this.lines.set(text, this.current);
    }
    const isReplaced = this.current !== before && textOf(before.latest) !== '';
    return { shown: this.current.latest, replaced: isReplaced ? before.latest : undefined };
  }
}
