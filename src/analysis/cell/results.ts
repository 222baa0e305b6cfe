export type PendingCell = null;
