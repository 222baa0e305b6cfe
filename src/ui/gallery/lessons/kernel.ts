import type { Lesson } from '../lesson';

export default {
  thumbnail: {
    view: 'window=176000000,194000000&folded=panels,findings',
    of: '.lanes canvas',
    left: 0,
    top: 14,
    width: 660,
  },
  steps: [
    {
      caption:
        'A kernel trace is only a list of events. From these 29,355, Strobe rebuilds what each CPU ran and what state each thread was in, at every moment.',
      view: '',
      panelsOpen: false,
      evidence: ['29,355 events'],
    },
    {
      caption:
        'One request, close up. A thread runs, blocks, is woken and runs again; each arrow goes from the waker to the woken.',
      view: 'window=176000000,194000000',
      panelsOpen: false,
      evidence: ['shop-worker 2143'],
    },
    {
      caption:
        'States add up to answers. For 800 ms, 1.5 threads on average are runnable and wait for CPU 3, while other CPUs are idle.',
      view: 'window=652112416,2348404842&selection=range,1100189661,1900327597,cpu3',
      panelsOpen: false,
      evidence: ['CPU 3 is saturated', 'For 800 ms, 1.5 threads on average wait for it while 2.6 other CPUs are idle'],
    },
    {
      caption:
        'Each disk request is matched with its completion. The mean request takes 3.11 ms; this write takes 82.0 ms.',
      view: 'window=2343548817,2517395312&top=disks&selection=range,2389470533,2471473596,disk8%3A0,t2146&tab=system&system=requests&latency=Disk%20sda%20write',
      panelsOpen: true,
      evidence: ['All requests 240 747 ms 3.11 ms', 'Disk sda at 2.389 s 82.0 ms'],
    },
    {
      caption:
        'Meanwhile the worker is blocked on a thread, which explains little. The wake path follows the wakers back: 83% of this time is shop-store waiting for the disk.',
      view: 'window=2398000000,2445000000&rowHeight=0.001&hidden=cpus,disks,t2145-2146,t3301,t910,t1840,t1822,t688,t655,t388,t731,t1,t702&threads=1&tab=wakePath&wakePath=2403656000,2441048000,t2143',
      panelsOpen: true,
      evidence: ['of shop-worker 2143, 83% is shop-store 2144 waiting for the disk'],
    },
  ],
} satisfies Lesson;
