/** How long a system call may sleep without anything being wrong. */

/** Its purpose is to wait, so no duration is slow. */
const WAITS =
  /^(p?poll|_?newselect|p?select6?|epoll_p?wait2?|futex(_wait|_waitv)?|(clock_)?nanosleep|wait(4|id|pid)|pause|(rt_)?sig(suspend|timedwait)|accept4?|recv(from|msg|mmsg)?|msgrcv|mq_timedreceive|sem(timed)?op|io_p?getevents|io_uring_enter|flock|sched_yield|vfork|restart_syscall)(_time(32|64))?$/;

/** It works on names, mappings or whole files, and waits for no other program. */
const PROMPT =
  /^(f(data)?sync|sync(fs|_file_range2?)?|msync|(new)?[fl]?stat(at|x|fs)?|f?access(at2?)?|getdents|readlink(at)?|(un|sym)?link(at)?|rename(at2?)?|(mk|rm)dir(at)?|f?truncate|fallocate|f?ch(mod|own|dir)(at)?|[fl]?(get|set|list)xattr|p(read|write)(v2?)?|m(un|re)?map2?|mprotect|madvise|brk|execve(at)?|close)(64)?$/;

/**
 * The rest are `either`, such as `read` and `ioctl`: a trace does not say whether the descriptor is a file, or a pipe,
 * a socket or a terminal.
 */
export type Habit = 'waits' | 'prompt' | 'either';

export const habitOf = (call: string): Habit => (WAITS.test(call) ? 'waits' : PROMPT.test(call) ? 'prompt' : 'either');
