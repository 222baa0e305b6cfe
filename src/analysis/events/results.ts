export type PendingEvents = null;
