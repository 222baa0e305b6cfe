import type { Task } from '../../model/task';
import type { Trace } from '../../model/trace';

export function* trafficDetail(_: Trace, __: object): Task<null> {
  yield 1;
  return null;
}
