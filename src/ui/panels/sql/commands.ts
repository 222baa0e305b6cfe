import { create } from 'zustand';
import type { TraceInfo } from '../../../engine/api';
import type { Command } from '../../commands/command';
import { currentView, engine, setView, useApp } from '../../state/store';

export const hasSql = ({ timeAxis }: TraceInfo): boolean => engine.canRunSql && timeAxis !== 'none';

/** What was asked of the SQL tab, which may still be loading. */
export const useSqlWish = create<{ wish?: 'write' | 'run' | 'stop' }>(() => ({}));

const wishing = (title: string, wish: 'write' | 'run' | 'stop'): Command => ({
  title,
  group: 'Page',
  applies: hasSql,
  run() {
    setView({ tab: 'sql' });
    useApp.setState({ drawerOpen: true });
    useSqlWish.setState({ wish });
  },
});

export const SQL_COMMANDS = {
  writeSql: wishing('Write an SQL query', 'write'),
  runSql: wishing('Run the SQL query', 'run'),
  stopSql: wishing('Stop the SQL query', 'stop'),
  removeSqlLanes: {
    title: 'Remove the lanes of SQL results',
    group: 'Lanes',
    applies: () => currentView().sqlLanes.length > 0,
    run: () => setView({ sqlLanes: [] }),
  },
} satisfies Record<string, Command>;
