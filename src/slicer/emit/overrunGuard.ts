/** The run's half of `slice/overruns.ts`: how much room is left at an address. */
import type { Rank } from '../run/rank';
import type { Node } from '../slice/contexts';
import { type Buffer, memberOf, Overrun } from '../slice/overruns';
import type { Storage } from '../slice/storage';
import type { Module } from './module';

/** Throws `Overrun`. */
export type Guard = (rank: Rank, address: number, bytes: number) => void;

/** Where the storage starts, if the address lies in it. */
function startOf(storage: Storage, { slicer, layout }: Module): ((rank: Rank, address: number) => number) | undefined {
  const { variable } = storage;
  if (storage.kind === 'heap') return ({ memory }, address) => memory.blockAround(address);
  if (!variable || variable.storage === 'constant') return undefined;
  if (!slicer.live.has(storage)) return () => layout.fixedAddress(variable, false);
  const owner = variable.storage === 'local' && slicer.program.tree.ownerOf(storage);
  if (!owner) return ({ statics }) => statics + layout.statics.offsetOf(variable);
  return ({ memory }, address) => memory.blockAround(address) + layout.frameOf(owner).offsetOf(variable);
}

/** There is none if the buffer can lie in no array member and no part of a COMMON block. */
export function overrunGuard({ context, statement }: Node, { pointer }: Buffer, module: Module): Guard | undefined {
  const { pointers } = module.slicer.program;
  const places = pointers.targets(context, pointer).flatMap((target) => {
    const { storage } = target;
    const member = memberOf(target, pointers.runningOn.has(statement));
    const start = (member || storage.variable?.cut) && startOf(storage, module);
    return start ? { storage, member, start } : [];
  });
  if (places.length === 0) return undefined;
  return (rank, address, bytes) => {
    for (const { storage, member, start } of places) {
      const offset = address - start(rank, address);
      if (!(offset >= 0 && offset < storage.bytes)) continue;
      const block = storage.variable?.cut?.block;
      if (block !== undefined && offset + bytes > storage.bytes) throw new Overrun(statement, block);
      if (!member || offset < member.start) continue;
      const into = (offset - member.start) % (member.period || Infinity);
      const length = member.end - member.start;
      if (into < length && into + bytes > length) throw new Overrun(statement);
    }
  };
}
