import { workerData } from 'node:worker_threads';
import { serve } from '../../serve';
import { readExtent } from './readFile';

serve('pool', (workerData as { port: MessagePort }).port, readExtent);
