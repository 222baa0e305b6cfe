import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';
import type { Trial, Verdict } from './subject';

/** For a promise that never settles, which takes no CPU time. */
const PATIENCE_MS = 120_000;
/** The most that a trial is taken to have cost if its process dies. */
const LOST_MS = 10_000;
/** Past this the next trial gets a new process, so that it is not blamed for what others left. */
const MOST_LEFT_BYTES = 2 ** 30;

/** Runs trials one at a time in `subject.ts`, and starts it again when it dies. */
export class Supervisor {
  private child?: ChildProcess;
  private lastWords = '';

  async judge(trial: Trial): Promise<Verdict> {
    const child = this.child ?? (await this.start());
    const sinceMs = Date.now();
    const verdict = await new Promise<Verdict>((resolve) => {
      const settle = (result: Verdict) => {
        clearTimeout(timer);
        child.off('message', settle).off('close', die);
        resolve(result);
      };
      const die = () =>
        settle({ fault: this.lastWords.trim() || 'It never answers', cpuMs: Math.min(Date.now() - sinceMs, LOST_MS) });
      const timer = setTimeout(die, PATIENCE_MS);
      child.on('message', settle).on('close', die).send(trial);
    });
    if (!verdict.residentBytes || verdict.residentBytes > MOST_LEFT_BYTES) this.end();
    return verdict;
  }

  end(): void {
    this.child?.kill('SIGKILL');
    this.child = undefined;
  }

  private async start(): Promise<ChildProcess> {
    const child = fork(new URL('subject.ts', import.meta.url), {
      serialization: 'advanced',
      stdio: ['ignore', 'inherit', 'pipe', 'ipc'],
      execArgv: [...process.execArgv, '--single-threaded-gc'],
    });
    this.lastWords = '';
    child.stderr?.on('data', (text) => {
      this.lastWords += text;
    });
    const [first] = await Promise.race([once(child, 'message'), once(child, 'close')]);
    if (first !== 'ready') throw new Error(`The targets cannot be loaded.\n${this.lastWords}`);
    this.child = child;
    return child;
  }
}
