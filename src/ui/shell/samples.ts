import { CATALOGUE, type Sample } from '../gallery/catalogue';

/** The one-file viewer has nothing beside it to fetch. */
export const SAMPLES: Sample[] = import.meta.env.MODE === 'viewer' ? [] : CATALOGUE;
