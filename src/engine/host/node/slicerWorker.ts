import { workerData } from 'node:worker_threads';
import { expose } from 'comlink';
import { SlicerWorker } from '../../predict/slicerWorker';
import { readExtent } from './readFile';

expose(new SlicerWorker(readExtent), (workerData as { port: MessagePort }).port);
