/* Counting runs from MPI_Init to MPI_Finalize, which writes the file of the whole run. */
#ifndef LIFETIME_H
#define LIFETIME_H

/* Once MPI runs. A second call does nothing. */
void start_counting(void);

/* The program uses the MPI_M calls, so the whole run is written only if STROBE_MONITOR_FILE asks for it. */
void leave_files_to_program(void);

#endif
