/** Decides what a type or a value becomes in the model. */
import type { Category } from '../../model/category';
import { bareName, COLLECTIVE_OPERATIONS, isMpiCall, mpiCategory } from '../../model/mpi';
import { NONE, type Track } from '../../model/trace';
import type { PajeType } from './survey';

/** SimGrid also draws its network, and the migrations of actors, as links. */
const NO_MESSAGES = /-(HOST|LINK|ROUTER)\d*-(HOST|LINK|ROUTER)\d*$|^(MIGRATE|ACTOR|VM|VM_ACTOR|MSG_PROCESS)_LINK$/;

export const carriesMessages = ({ kind, name }: PajeType): boolean => kind === 'link' && !NO_MESSAGES.test(name);

/** SMPI's keys are `sender_receiver_tag_serial`. */
export const hasTagsInKeys = ({ name }: PajeType): boolean => name === 'MPI_LINK';

export const trackOf = ({ name, isSet }: PajeType): Track => ({
  name,
  kind: isSet && name !== 'MPI_STATE' ? 'state' : 'stack',
});

/** The states of SimGrid and StarPU, and words that mean the same anywhere. */
const CATEGORIES: [RegExp, Category][] = [
  [/^(idle|sleep(ing)?|nothing|suspend(ed)?)$/i, 'idle'],
  [/^(comput(e|ing|ation)|execut(e|ing)|running|work(ing)?)$/i, 'compute'],
  [/^(wait(ing)?|blocked)$/i, 'wait'],
  [/^(send(ing)?|receiv(e|ing)|recv)$/i, 'p2p'],
  [/^(FetchingInput|PushingOutput|DriverCopy(Async)?|WritingBack(Async)?)$/, 'dma'],
  [
    /^(overhead|scheduling|(de)?initializing|callback|progressing|unpartitioning|allocating(reuse)?|freeing|reclaiming|smpi_replay_\w+)$/i,
    'overhead',
  ],
];

/** A replay names its calls `action_allReduce` and so on. */
const asMpiCall = (text: string): string | undefined =>
  isMpiCall(text) ? text : text.startsWith('action_') && text !== 'action_compute' ? `MPI_${text.slice(7)}` : undefined;

/** Other states that nest are taken for functions, and those of StarPU's workers are its tasks. */
export function categoryOf(text: string, type: PajeType): Category {
  const call = asMpiCall(text);
  if (call) return mpiCategory(call);
  const isCode = trackOf(type).kind === 'stack' || /^(Worker State|InCtx\d+)$/.test(type.name);
  return CATEGORIES.find(([pattern]) => pattern.test(text))?.[1] ?? (isCode ? 'compute' : 'unknown');
}

/** Of a blocking collective; or else `NONE`. */
export function operationOf(text: string): number {
  const call = asMpiCall(text);
  return call ? COLLECTIVE_OPERATIONS.findIndex((name) => name !== 'other' && name === bareName(call)) : NONE;
}
