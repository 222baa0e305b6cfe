export type PendingPlacement = null;
