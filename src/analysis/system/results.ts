export type PendingSystem = null;
