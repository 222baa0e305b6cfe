import type { Role } from '../../engine';
import { serve } from '../../serve';
import { readExtent } from './readExtent';

self.onmessage = ({ data, ports }: MessageEvent<Role>) => serve(data, ports[0], readExtent);
