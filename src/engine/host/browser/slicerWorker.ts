import { expose } from 'comlink';
import { SlicerWorker } from '../../predict/slicerWorker';
import { holdLifeline } from './lifeline';
import { readExtent } from './readExtent';

holdLifeline();
self.onmessage = ({ ports }: MessageEvent) => expose(new SlicerWorker(readExtent), ports[0]);
