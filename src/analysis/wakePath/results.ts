export type PendingWakepath = null;
