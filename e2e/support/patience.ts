/** How long any wait may take. No test measures time: this only ends one that hangs, with room for a busy machine. */
export const PATIENCE_MS = Number(process.env.STROBE_PATIENCE_MS ?? 60_000);
