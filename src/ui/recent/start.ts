/** All of the recent traces that the first screen needs. */
import { create } from 'zustand';
import { isEmbedded, isFramed } from '../embed/options';

/** Pages on disk all share one storage in some browsers, so any other could read what this one kept. */
export const mayKeep = !isEmbedded && !isFramed && location.protocol !== 'file:';

/** Why the open trace is not kept. */
export const useKeeping = create<{ problem?: string }>(() => ({}));
