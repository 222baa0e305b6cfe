import { useMedia } from '../controls/useMedia';

/** Upright or on its side. `page.css` has the same query. */
const PHONE = '(width <= 700px), (height <= 480px) and (pointer: coarse)';

export const useIsPhone = (): boolean => useMedia(PHONE);
