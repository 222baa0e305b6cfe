/**
 * Text that the coder learns before a link's own, so that common names and sentences cost a few bytes each. A `|` or a
 * line break ends a string. Frozen: it does not follow the wording of findings, and one changed letter loses every link.
 */
export const PRIMER = `cell-pdt|PPE thread 1|SPE contexts|Context 1|Physical SPEs|SPE 1|ppe|spe|ctx|context|DMA tag 1|PPE compute|SPE compute
mfc_get|mfc_put|mfc_read_tag_status_all|spu_read_in_mbox|spu_write_out_mbox|spe_in_mbox_write|spe_context_run|dacs_wait
get and put pending|timebaseHz|isSimulated|ppeRecordNs|speRecordNs|slackTicks|runs|speLane|wraps|loTicks|hiTicks
SPEs wait for each DMA as soon as they issue it|SPEs wait for the PPE at their mailboxes|DMA commands are smaller than a cache line
ctf|lttng-modules|ftrace|perf|Kernel|CPUs|CPU 0|cpus|cpu0|Disks|Disk sda|disks|Threads|threads|device|process|thread|stream|metric|group
swapper/0|ksoftirqd/0|kworker/0:1|kworker/u16:2|migration/0|rcu_sched|systemd|sshd|bash|lttng-consumerd|lttng-sessiond
Thread state|threadState|Thread on CPU|occupant|System calls|syscall|Soft interrupts|softIrq|Hard interrupts|hardIrq|Disk requests|request
sched_switch|prev_comm|prev_tid|prev_prio|prev_state|next_comm|next_tid|next_prio|sched_waking|sched_wakeup|target_cpu|sched_migrate_task
irq_handler_entry|irq_softirq_entry|irq_softirq_exit|block_rq_issue|block_rq_complete|nr_sector|syscall_entry_read|syscall_exit_write
openat|close|mmap|futex|epoll_wait|poll|ioctl|fsync|sendmsg|recvmsg|nanosleep|BLOCK|NET_RX|TIMER|SCHED|RCU|offset|address|size|value
Running|Runnable (woken)|Runnable (pre-empted)|Blocked on a thread|Blocked on a disk|Blocked on the network|Blocked on a timer|Idle|Unknown
running|woken|preempted|network|timer|hosts|losses|events|packets|fields|type|number|base|labels|isSample|state|cause|role|shown
CPU 1 is saturated|For 10 ms, 2.0 threads on average wait for it while 1.0 other CPUs are idle; the time goes to
The work is not spread. Check the affinity of these threads (taskset, cpusets), and whether CPUs are isolated.|Show who runs there
Slow requests on Disk|requests take up to 10 ms, against a median of|Show the slowest|The tracer lost 100 events|Show the place
Records are missing in 1 place on CPU 1, within 1.0% of the time. States and totals there may be wrong.
Record again with larger buffers (lttng enable-channel --subbuf-size, trace-cmd -b, perf record -m), or with fewer events.
The tracer discarded 100 events because its buffers were full (first: channel0_0, byte 0).|events-lost|never-left|send-without-receive
calls are never left, and are taken to last until the recording ends (first: Rank 0).|code|count|message|first|file|line|byte|function
sends have no receive in the trace; they count in the matrix, but have no arrow (first: Rank 0).
ompi-monitoring|totals|isModelled|source|target|messages|bytes|sizes|sizesIncludeCollective|lacksSizes|none|logical
paje|SimGrid|MPI_STATE|paraver|Extrae|State|values|Not created|Waiting a message|Blocking Send|Synchronization|Scheduling and Fork/Join
Immediate Send|Immediate Receive|Group Communication|Send Receive|MPI Point-to-point|MPI Collective Comm|MPI Other|Flushing Traces
PAPI_TOT_INS|PAPI_TOT_CYC|PAPI_L1_DCM|PAPI_L2_DCM|PAPI_L3_TCM|instructions|cycles|description|mode|delta|total|level|Thread 1|r0t1
!$omp parallel @|!$omp for @|!$omp implicit barrier @|OpenMP parallel|._omp_fn.0|otf2|Score-P|EZTrace|machine|localhost|Master thread|main
MPI_Init_thread|MPI_Finalize|MPI_Comm_rank|MPI_Comm_size|MPI_Comm_split|MPI_Cart_create|MPI_File_write_all|MPI_Win_fence|MPI_Put|MPI_Iprobe
MPI_Alltoallv|MPI_Allgatherv|MPI_Gather|MPI_Scatter|MPI_Reduce|MPI_Test|MPI_Waitany|MPI_Sendrecv|MPI_Bcast|MPI_Barrier|MPI_COMM_SELF
MPI_Recv|MPI_Send|MPI_Irecv|MPI_Isend|MPI_Wait|MPI_Waitall|MPI_Allreduce|MPI_COMM_WORLD|Outside MPI
Neither the order of calls nor the pattern of computation repeats with a steady period.|reason|within|more|partAt|every|inner
openmp|OpenMP threads are short of work|the threads compute for 50% of the time outside MPI: OpenMP load balance is
Make the code between the parallel regions parallel too, try a dynamic schedule on uneven loops, or run more ranks with fewer threads.
serialisation|The ranks take turns instead of working at once
In the loop, serialisation efficiency is 80%: even an ideal network would need 1.00 s, though no rank computes for more than
Neither a faster network nor even totals will help. Send earlier and in smaller pieces, balance each phase by itself, or synchronise less often.
critical-path|Uneven computation lengthens the critical path|Show the path|showCriticalPath
The path spends 1.00 s in it, and the mean rank 1.00 s; 50% of that is on rank 1. The other ranks wait for it.
Shorten it on rank 1, or share it out: only work on the path shortens the run.
transfer|Moving data holds the run up outside the loop|Show the efficiencies|efficiency
Outside the loop, transfer efficiency is 80%: what takes 1.00 s would take 800 ms if MPI cost nothing but the waits for other ranks.
Send less or in fewer messages, overlap the transfers with computation, or put the ranks that talk most on one node. Ranks that share a core also look like this.
load-balance|The ranks’ work is uneven|In the loop, load balance is 80%: the mean rank computes for
Divide the problem by work rather than by size. The Bursts tab shows which bursts differ, and whether in instructions or in IPC.
late-sender|late-receiver|late-broadcast|wait-at-barrier|wait-at-nxn|waits|showWaits|waitsPart|causes|waitPattern|settings
Late broadcast: ranks wait for rank 0|Wait at barrier: ranks wait for rank 1|Wait at N×N: collectives wait for rank 1
Ranks lose 10% of their time to it, chiefly in MPI_Allreduce. Rank 1 causes 50% of it, by taking longer in the computation before MPI_Allreduce.
Share that work out, or shorten it on rank 1. Call the collective less often, or overlap it with work by its non-blocking form.
Remove the barrier if the result does not depend on it.|Let the others work while the root prepares the data, with MPI_Ibcast.
slow-rank|Work is uneven, and rank 0 has too little|Rank 1 holds the others up|Ranks 1 and 2 hold the others up|Show the worst case
The slowest, rank 1, computes 1.20× the median in nearly every iteration (1.00 ms more); the others wait in MPI_Waitall. Rank 0 computes only 50% of the median. Late sender takes 10% of the ranks’ time there.
Give it a larger share: divide the problem by work rather than by size, or turn on the program's load balancing.
Move some of its work to the others. If the work is already even, look for a slower or shared core.
slow-iterations|Every 10th iteration is slow|Iterations 10, 20, 30, … take 2.00 ms instead of 1.00 ms; computation adds 1.00 ms on rank 1.
See whether this step can be done less often, or spread over the iterations in between.|Compare with a typical one
Loop 1 takes 50% of the run. Iterations 1–2 stand for its duration within 1.0%, but “Point-to-point” is 10% of the time there and 20% in the loop.
100 iterations of 1.00 ms|90% of the run repeats. Iterations 1–2 stand for it within 1.0%.
Study or share those iterations in place of the whole loop.|Show them|fold
Rank 0 repeats a run of 10 MPI calls, from MPI_Irecv to MPI_Waitall; 100% of the iterations are like the one before.
counters|call sites|fractions of a nanosecond|times finer than 1 µs|ranks 8 to 15|functions below 2 levels of calls
some detail of the run's overview, loops and findings|all but the middle 1.00 ms of the 2.00 ms chosen
v=1&window=1000,2000&expanded=r0&pinned=r1&hidden=r2&colourBy=name&highlight=Calls,&selection=span,&scope=iteration,0,1&tab=profile&folded=panels&finding=&notes=&story=%20the%20
compute|p2p|collective|wait|io|dma|overhead|interrupt|runnable|blocked|idle|system|unknown
format|title|creator|timeAxis|real|durationNs|excerpt|view|rankCount|cpuCount|lanes|names|tracks|sites|counters|eventClasses|texts|communicators|diagnostics|originNs
startNs|endNs|leftOut|digest|v|counts|overview|peak|loops|findings|path|eachRank
iterations|period|start|steps|unit|exact|method|confidence|evidence|rhythms|part|shares|sequence|signal
id|title|share|evidence|advice|label|window|range|cut|lanes|panel|loop
key|name|kind|parent|rank|clock|restName|firstNs|lastNs|cores|core|n0|node|r0|Rank 0|text|category|Calls|stack|ranks
`;
