import type { TraceInfo } from '../../engine/api';

/** A tap on a held command's key moves as far as holding it this long. */
export const TAP_SECONDS = 0.08;

export interface Command {
  title: string;
  group: 'Move' | 'Select' | 'Lanes' | 'Page';
  /** `KeyW` is a key by its place on the keyboard; anything else is what the key types. `Mod` is Ctrl, or Cmd. */
  keys?: string[];
  /** A command that goes on while its key is held is given the seconds since its last step. */
  isHeld?: boolean;
  /** Its keys work in a text field too. */
  isGlobal?: boolean;
  /** Whether the palette offers it for a trace. By default it does. */
  applies?(info: TraceInfo): boolean;
  run(seconds: number): void;
}
