import { create } from 'zustand';

/** True while a figure is being saved. It then has to stand alone, and is no longer bound to its room on screen. */
export const usePaper = create<boolean>(() => false);
