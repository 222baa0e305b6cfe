import type { Step } from '../../share/settings/story';

export interface LessonStep extends Step {
  /** What the page itself says at this step. `e2e/gallery.spec.ts` looks for these, and for each figure of the caption in them. */
  evidence: string[];
}

/** What a sample teaches. */
export interface Lesson {
  steps: LessonStep[];
  /** `npm run screenshots` opens `view`, and takes this part, in CSS pixels, of the element that the selector `of` finds. */
  thumbnail: { view: string; of: string; left: number; top: number; width: number };
}
