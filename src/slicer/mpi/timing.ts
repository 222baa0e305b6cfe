/** The logical clock. These lengths only make the order of calls easy to see. */

/** The least that a call lasts. */
export const CALL_NS = 1000;

/** From a send to its receive, and from the entry that a collective waits for to its end. */
export const TRAVEL_NS = 2000;

/** Stands for computation, after a call that may wait. */
export const COMPUTE_NS = 20_000;

/** After a call that only starts something, so that a series of them reads as one exchange. */
export const PAUSE_NS = 500;

/** Each look at `MPI_Wtime` adds this to what it says, so that a loop that watches the clock ends. */
export const LOOK_NS = 10000;
