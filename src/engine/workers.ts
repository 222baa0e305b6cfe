export type Role = 'store' | 'pool';

export interface StartedWorker {
  /** To the `Store` or `PoolWorker` that it runs. */
  port: MessagePort;
  end(): void;
}

/** What differs between the browser and Node. */
export interface Host {
  cores: number;
  canShareMemory: boolean;
  start(role: Role, onCrash: (cause: string) => void): StartedWorker;
  /** Starts a `SlicerWorker`. The one-file viewer has none. */
  startSlicer?(onCrash: (cause: string) => void): StartedWorker;
  /** Starts a `Database`. Only the served app has one. */
  startSql?(onCrash: (cause: string) => void): StartedWorker;
}
