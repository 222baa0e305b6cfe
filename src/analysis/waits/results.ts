export type PendingWaits = null;
