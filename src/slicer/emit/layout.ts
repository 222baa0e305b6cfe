/** Gives variables their places: in a rank's static block or a call's frame if they are live, and otherwise nowhere. */
import type { Procedure, Variable } from '../ir/program';
import type { Memory } from '../run/memory';
import type { Context } from '../slice/contexts';
import type { Slicer } from '../slice/slicer';
import { literal, type Places } from './expressions';
import { Numbering } from './scope';

/** Pointers to procedures start here: above all memory, and below the dropped arrays. */
const FIRST_PROCEDURE = 2 ** 39;

export class Block {
  bytes = 0;
  private readonly offsets = new Map<Variable, number>();

  offsetOf(variable: Variable): number {
    if (!this.offsets.has(variable)) {
      this.offsets.set(variable, this.bytes);
      this.bytes += Math.ceil(Math.max(1, variable.bytes) / 8) * 8;
    }
    return this.offsets.get(variable) as number;
  }
}

export class Layout {
  readonly statics = new Block();
  private readonly fixed = new Map<Variable, number>();
  private readonly frames = new Map<Context, Block>();
  private readonly procedures = new Numbering<Procedure>();

  constructor(private readonly memory: Memory) {}

  frameOf(context: Context): Block {
    const frame = this.frames.get(context) ?? new Block();
    this.frames.set(context, frame);
    return frame;
  }

  pointerTo(procedure: Procedure): number {
    return FIRST_PROCEDURE + 16 * this.procedures.of(procedure);
  }

  /** The address, the same on all ranks, of a live constant or of any variable that is not live. */
  fixedAddress(variable: Variable, isLive: boolean): number {
    if (!this.fixed.has(variable)) {
      const address = isLive ? this.memory.allocate(variable.bytes) : this.memory.pretend(variable.bytes);
      if (variable.data) this.memory.write(address, variable.data);
      this.fixed.set(variable, address);
    }
    return this.fixed.get(variable) as number;
  }
}

/** Generated code holds the address of the rank's statics in `G`, and that of the frame in `F`. */
export class ContextPlaces implements Places {
  readonly frame: Block;
  readonly registers = new Numbering<Variable>();

  constructor(
    private readonly context: Context,
    private readonly slicer: Slicer,
    private readonly layout: Layout,
  ) {
    this.frame = layout.frameOf(context);
  }

  isLive(variable: Variable): boolean {
    return this.slicer.live.has(this.slicer.program.tree.storageOf(this.context, variable));
  }

  register(variable: Variable): string | undefined {
    const fits = variable.storage === 'local' && !this.context.flow.addressed.has(variable);
    return fits ? `v${this.registers.of(variable)}` : undefined;
  }

  address(variable: Variable): string {
    const isLive = this.isLive(variable);
    if (!isLive || variable.storage === 'constant') return literal(this.layout.fixedAddress(variable, isLive));
    if (variable.storage === 'local') return `(F+${this.frame.offsetOf(variable)})`;
    return `(G+${this.layout.statics.offsetOf(variable)})`;
  }

  procedure(procedure: Procedure): number {
    return this.layout.pointerTo(procedure);
  }
}
