/** A thread of `subject.ts`. It ends the process if one input takes too much, and says where that was. */
import { writeSync } from 'node:fs';
import { Session } from 'node:inspector';
import { workerData as began } from 'node:worker_threads';

/** CPU time, so that a busy machine raises no alarm. No input is larger than a megabyte. */
const MOST_CPU_MS = 10_000;
const MOST_BYTES = 1.5 * 2 ** 30;

function end(cause) {
  const say = (frames = []) => {
    writeSync(2, [cause, ...frames.slice(0, 10).map(({ functionName }) => `    at ${functionName}`), ''].join('\n'));
    process.kill(process.pid, 'SIGKILL');
  };
  const session = new Session();
  session.connectToMainThread();
  session.on('Debugger.paused', ({ params }) => say(params.callFrames));
  session.post('Debugger.enable');
  session.post('Debugger.pause');
  setTimeout(say, 5000);
}

const watching = setInterval(() => {
  const { user, system } = process.cpuUsage();
  const hangs = began[0] > 0 && (user + system) / 1000 - began[0] > MOST_CPU_MS;
  if (!hangs && process.memoryUsage.rss() < MOST_BYTES) return;
  clearInterval(watching);
  end(hangs ? 'It takes too long' : 'It takes too much memory');
}, 100);
