import type { Caveat } from '../../model/prediction';
import { type Node, writtenPlace } from './contexts';
import { communicates } from './control';
import { isLibraryCall } from './dependences';
import type { Sliced } from './sliceProgram';
import type { Slicer } from './slicer';

const VARIATIONS = {
  order: (name: string) =>
    `What ${name} finds depends on timing and decides the pattern, so this is one of several possible runs.`,
  clock: (name: string) => `A clock (${name}) decides the pattern, so a real run may differ.`,
  random: (name: string) =>
    `Random numbers (${name}) decide the pattern, so another generator or seed would give another.`,
  environment: (name: string) => `What ${name} finds on the machine decides the pattern, so a real run may differ.`,
};

/** Something that the call sets is live, other than the request of a transfer that it begins. */
function isHeeded(slicer: Slicer, node: Node): boolean {
  if (!isLibraryCall(node)) return false;
  const { parameters, blocks, communicates } = node.statement.routine;
  if (slicer.receiving.has(node) || !communicates) return true;
  const begins = !blocks && parameters.some(({ role }) => role === 'send' || role === 'receive');
  return !begins && parameters.some(({ role }, argument) => role === 'out' && slicer.isLiveArgument(node, argument));
}

/** What the slice rests on, whatever happens when it runs. */
export function sliceCaveats({ slicer, needed, skippedChecks }: Sliced): Caveat[] {
  const caveats = new Map<string, Caveat>();
  const note = (kind: Caveat['kind'], node: Node, message: string): void => {
    const { file, line } = writtenPlace(node);
    if (!caveats.has(message)) caveats.set(message, { kind, file, line, message });
  };
  for (const node of needed) {
    if (!isLibraryCall(node)) continue;
    const { varies, name } = node.statement.routine;
    if (varies && isHeeded(slicer, node)) note(varies, node, VARIATIONS[varies](name));
  }
  for (const node of slicer.program.reached) {
    const { statement } = node;
    if (statement.kind !== 'unsupported' || !statement.missing || communicates(statement)) continue;
    const message = `The source of ${statement.missing} was not given. Assumes that it neither communicates nor sets a global variable.`;
    note('missing', node, message);
  }
  const count = new Set(skippedChecks.map(writtenPlace)).size;
  if (count > 0) {
    const which = count === 1 ? 'this check passes' : `this check and ${count - 1} more pass`;
    note('check', skippedChecks[0], `Assumes that ${which}: failing would only stop the program.`);
  }
  return [...caveats.values()];
}
