/**
 * The stretches of computation of a lane, as what is left between the holes that its rows make. It gives what a `Sweep`
 * would at a fraction of the cost, as it never asks which span shows, but only on lanes where no span computes inside
 * one that does not.
 */

import type { Surface } from '../../model/activity';
import { COMPUTE } from '../../model/category';
import type { TimeRange } from '../../model/scope';
import { firstAbove } from '../../model/search';
import { NONE, type SpanRow } from '../../model/trace';
import { BATCH, type Walk } from './walks';

const NEVER = Number.POSITIVE_INFINITY;

/** The holes of one row, in order. */
class Holes {
  startNs = -NEVER;
  endNs = -NEVER;
  private span = 0;
  private end = 0;
  private computedToNs = -NEVER;

  /** With `gapsAreHoles`, all but the row's computing spans is a hole; without, only its other spans are. */
  constructor(
    private readonly surface: Surface,
    row: SpanRow,
    private readonly gapsAreHoles: boolean,
  ) {
    this.span = row.first;
    this.end = row.end;
    this.advance();
  }

  advance(): void {
    const { spans, categories } = this.surface;
    const { startNs, endNs, name } = spans;
    const { end, gapsAreHoles } = this;
    for (let span = this.span; span < end; span++) {
      if ((categories[name[span]] === COMPUTE) !== gapsAreHoles) continue;
      this.startNs = gapsAreHoles ? this.computedToNs : startNs[span];
      this.endNs = gapsAreHoles ? startNs[span] : endNs[span];
      this.computedToNs = endNs[span];
      this.span = span + 1;
      if (this.startNs < this.endNs) return;
    }
    this.startNs = gapsAreHoles ? this.computedToNs : NEVER;
    this.endNs = NEVER;
  }
}

class HoleWalk implements Walk {
  hasEnded = false;
  private atNs = -NEVER;

  constructor(
    private readonly rows: Holes[],
    private readonly range: TimeRange,
  ) {
    this.atNs = range.startNs;
  }

  fill(edgesNs: Float64Array): number {
    const { rows } = this;
    const toNs = this.range.endNs;
    let { atNs } = this;
    let count = 0;
    for (let left = BATCH; left > 0 && atNs < toNs; left--) {
      let first = rows[0];
      for (let row = 1; row < rows.length; row++) if (rows[row].startNs < first.startNs) first = rows[row];
      if (atNs < first.startNs) {
        edgesNs[count++] = atNs;
        edgesNs[count++] = first.startNs < toNs ? first.startNs : toNs;
      }
      if (atNs < first.endNs) atNs = first.endNs;
      first.advance();
    }
    this.atNs = atNs;
    this.hasEnded = !(atNs < toNs);
    return count;
  }
}

/** The part of a row in `range`, and what its spans do. */
function survey({ spans, categories }: Surface, row: SpanRow, range: TimeRange) {
  const first = firstAbove(spans.endNs, range.startNs, row.first, row.end);
  const end = firstAbove(spans.startNs, range.endNs, first, row.end);
  const { name } = spans;
  let computing = 0;
  for (let span = first; span < end; span++) if (categories[name[span]] === COMPUTE) computing++;
  return { row: { ...row, first, end }, computes: computing > 0, interrupts: computing < end - first };
}

/** `undefined` if the lane needs a `Sweep`. */
export function holeWalk(surface: Surface, range: TimeRange): Walk | undefined {
  const { rest, categories } = surface;
  if (surface.states.length > 1) return undefined;
  const restComputes = rest.restName !== NONE && categories[rest.restName] === COMPUTE;
  const states = surface.states.map((row) => new Holes(surface, survey(surface, row, range).row, !restComputes));
  const calls: Holes[] = [];
  for (const stackRow of surface.stack) {
    const { row, computes, interrupts } = survey(surface, stackRow, range);
    // A computing call would fill a hole above it, or a gap between states.
    if (computes && (calls.length > 0 || !restComputes)) return undefined;
    if (interrupts) calls.push(new Holes(surface, row, false));
  }
  if (states.length + (restComputes ? calls.length : 0) === 0) return undefined;
  const alive = { startNs: Math.max(range.startNs, rest.firstNs), endNs: Math.min(range.endNs, rest.lastNs) };
  return new HoleWalk([...states, ...calls], alive);
}
