/** Extrae's numbers for states, MPI calls and event types, which both the Paraver reader and the Paraver writer go by. */
import type { Category } from './category';

/** By state, with Paraver's colour. */
export const STATES: [name: string, category: Category, colour: string][] = [
  ['Idle', 'idle', '117,195,255'],
  ['Running', 'compute', '0,0,255'],
  ['Not created', 'idle', '255,255,255'],
  ['Waiting a message', 'wait', '255,0,0'],
  ['Blocking Send', 'p2p', '255,0,174'],
  ['Synchronization', 'wait', '179,0,0'],
  ['Test/Probe', 'wait', '0,255,0'],
  ['Scheduling and Fork/Join', 'overhead', '255,255,0'],
  ['Wait/WaitAll', 'wait', '235,0,0'],
  ['Blocked', 'blocked', '0,162,0'],
  ['Immediate Send', 'p2p', '255,0,255'],
  ['Immediate Receive', 'p2p', '100,100,177'],
  ['I/O', 'io', '172,174,41'],
  ['Group Communication', 'collective', '255,144,26'],
  ['Tracing Disabled', 'idle', '2,255,177'],
  ['Others', 'overhead', '192,224,0'],
  ['Send Receive', 'p2p', '66,66,66'],
  ['Memory transfer', 'dma', '255,0,96'],
  ['Profiling', 'overhead', '169,169,169'],
  ['On-line analysis', 'overhead', '169,0,0'],
  ['Remote memory access', 'p2p', '0,109,255'],
  ['Atomic memory operation', 'p2p', '200,61,68'],
  ['Memory ordering operation', 'wait', '200,66,0'],
  ['Distributed locking', 'wait', '0,41,0'],
  ['Overhead', 'overhead', '139,121,177'],
  ['One-sided op', 'p2p', '116,116,116'],
  ['Startup latency', 'p2p', '200,50,89'],
  ['Waiting links', 'wait', '255,171,98'],
  ['Data copy', 'dma', '0,68,189'],
  ['RTT', 'p2p', '52,43,0'],
  ['Allocating memory', 'overhead', '255,46,0'],
  ['Freeing memory', 'overhead', '100,216,32'],
  ['Configuring accelerator', 'overhead', '0,0,112'],
  ['Stream Registration', 'overhead', '105,105,0'],
];

/** Names in a text, numbered from `first`. */
export const numbered = (first: number, names: string): [string, number][] =>
  names.split(/\s+/).map((name, i) => [name, first + i]);

/** By the call's name in lower case, without `MPI_`. */
export const MPI_IDS = new Map([
  ...numbered(
    1,
    `send recv isend irecv wait waitall bcast barrier reduce allreduce alltoall alltoallv gather gatherv scatter
    scatterv allgather allgatherv comm_rank comm_size comm_create comm_dup comm_split comm_group comm_free
    comm_remote_group comm_remote_size comm_test_inter comm_compare scan init finalize bsend ssend rsend ibsend issend
    irsend test cancel sendrecv sendrecv_replace cart_create cart_shift cart_coords cart_get cart_map cart_rank cart_sub
    cartdim_get dims_create graph_get graph_map graph_create graph_neighbors graphdims_get graph_neighbors_count
    topo_test waitany waitsome probe iprobe win_create win_free put get accumulate win_fence win_start win_complete
    win_post win_wait win_test win_lock win_unlock pack unpack op_create op_free reduce_scatter`,
  ),
  ...numbered(96, 'intercomm_create intercomm_merge'),
  ...numbered(
    112,
    `bsend_init buffer_attach buffer_detach request_free recv_init send_init get_count get_elements pack_size rsend_init
    ssend_init start startall testall testany test_cancelled testsome`,
  ),
  ...numbered(
    141,
    `file_open file_close file_read file_read_all file_write file_write_all file_read_at file_read_at_all file_write_at
    file_write_at_all comm_spawn comm_spawn_multiple request_get_status ireduce iallreduce ibarrier ibcast ialltoall
    ialltoallv iallgather iallgatherv igather igatherv iscatter iscatterv ireduce_scatter iscan reduce_scatter_block
    ireduce_scatter_block`,
  ),
]);

export const MPI_COLLECTIVE = 50000002;
export const SENT_BYTES = 50100001;
export const RECEIVED_BYTES = 50100002;
export const IS_ROOT = 50100003;
export const COMMUNICATOR = 50100004;

/** Plus the stack level, from 1. */
export const CALLER_FUNCTION = 70000000;
export const CALLER_LINE = 80000000;
export const MOST_CALLER_LEVELS = 100;
