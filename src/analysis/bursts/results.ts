export type PendingBursts = null;
