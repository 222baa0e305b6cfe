import { serve } from '../../serve';
import type { Role } from '../../workers';
import { holdLifeline } from './lifeline';
import { readExtent } from './readExtent';

holdLifeline();
self.onmessage = ({ data, ports }: MessageEvent<Role>) => serve(data, ports[0], readExtent);
