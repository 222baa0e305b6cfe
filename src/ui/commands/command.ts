export interface Command {
  title: string;
  group: 'Move' | 'Select' | 'Lanes' | 'Page';
  /** `KeyW` is a key by its place on the keyboard; anything else is what the key types. `Mod` is Ctrl, or Cmd. */
  keys?: string[];
  /** A command that goes on while its key is held is given the seconds since its last step. */
  isHeld?: boolean;
  run(seconds: number): void;
}
