export type PendingTraffic = null;
