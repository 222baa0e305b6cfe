import type { Task } from '../../model/task';
import type { Trace } from '../../model/trace';

/** Keeps a task's result for as long as its trace. Callers that overlap drive one task, and any may be dropped. */
export function oncePerTrace<Result>(start: (trace: Trace) => Task<Result>): (trace: Trace) => Task<Result> {
  const begun = new WeakMap<Trace, { task: Task<Result>; step?: IteratorResult<number, Result> }>();
  return function* (trace) {
    const work = begun.get(trace) ?? { task: start(trace) };
    begun.set(trace, work);
    while (!work.step?.done) {
      if (begun.get(trace) !== work) throw new Error('The wait states could not be computed.');
      // A task that throws is over, and must not be found here again.
      begun.delete(trace);
      work.step = work.task.next();
      begun.set(trace, work);
      if (!work.step.done) yield work.step.value;
    }
    return work.step.value;
  };
}
