export type PendingClocks = null;
