/** Times of the open trace, in the units of its axis. Parts of the page that a predicted trace can feed use these. */
import { timeWording } from '../../model/time';
import { useApp } from './store';

const openAxis = () => useApp.getState().trace?.info ?? {};

export const formatDuration = (ns: number): string => timeWording(openAxis()).formatDuration(ns);

export const formatInstant = (ns: number, stepNs?: number): string => timeWording(openAxis()).formatInstant(ns, stepNs);
