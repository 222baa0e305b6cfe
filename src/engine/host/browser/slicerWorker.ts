import { expose } from 'comlink';
import { SlicerWorker } from '../../predict/slicerWorker';
import { readExtent } from './readExtent';

self.onmessage = ({ ports }: MessageEvent) => expose(new SlicerWorker(readExtent), ports[0]);
