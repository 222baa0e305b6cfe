/**
 * With this, the page's workers share the trace's memory. COOP and COEP would do the same, but cut a window off from
 * the page that opened it. `credentialless` lets the page learn whether a server that it may not read is there at all.
 */
export const ISOLATION_HEADERS = { 'Document-Isolation-Policy': 'isolate-and-credentialless' };
