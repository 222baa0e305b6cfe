export type PendingEfficiency = null;
