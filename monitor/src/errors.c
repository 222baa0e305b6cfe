#include <strobe_monitor.h>

static const char *const MESSAGES[] = {
    [MPI_SUCCESS] = "no error",
    [MPI_M_INTERNAL_FAIL] = "MPI could not create a communicator",
    [MPI_M_MPI_NOT_RUNNING] = "the call is not between MPI_Init and MPI_Finalize",
    [MPI_M_BYPASSED] = "MPI_Init did not pass through the library, which must be linked before MPI",
    [MPI_M_MISSING_INIT] = "the call is not between MPI_M_init and MPI_M_finalize",
    [MPI_M_MULTIPLE_CALL] = "already initialised, suspended or active",
    [MPI_M_SESSION_STILL_ACTIVE] = "a monitor is still active",
    [MPI_M_SESSION_NOT_SUSPENDED] = "the monitor must be suspended first",
    [MPI_M_INVALID_MSID] = "there is no such monitor",
    [MPI_M_INVALID_COMM] = "the communicator is null, is an intercommunicator or reaches outside MPI_COMM_WORLD",
    [MPI_M_INVALID_ROOT] = "the root is not a rank of the communicator, or differs between ranks",
    [MPI_M_INVALID_FLAGS] = "the flags name no kind of traffic, or an unknown one",
    [MPI_M_INVALID_ARGUMENT] = "an output or a file name is missing",
    [MPI_M_INVALID_TOPOLOGY] = "the topology is not of the form 4x2x8, or has too few cores",
    [MPI_M_FILE_FAIL] = "the file could not be written",
};

const char *MPI_M_error_string(int error) {
  return (unsigned)error < sizeof MESSAGES / sizeof *MESSAGES ? MESSAGES[error] : "unknown error";
}
