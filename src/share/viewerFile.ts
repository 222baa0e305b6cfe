/** The app as one file, and how an export finds the app in it. */

export const VIEWER_FILE = 'strobe-viewer.html';

/** Two `<meta>` elements of this name enclose what an export copies: all of the head but its charset and title. */
export const APP_MARK = 'strobe-app';

const mark = (edge: 'start' | 'end'): string => `<meta name="${APP_MARK}" content="${edge}">`;

export const enclosed = (app: string): string => mark('start') + app + mark('end');

/** For the build, before it inlines the script. */
export function markApp(page: string): string {
  const head = /(<meta charset[^>]*>)([\s\S]*)(<title>.*<\/title>)([\s\S]*)(?=<\/head>)/;
  return page.replace(head, (_, charset, before, title, after) => charset + title + enclosed(before + after));
}

/** Nothing if the page is not the one-file viewer, as when a host answers every address with its start page. */
export function appOf(page: string): string | undefined {
  const [start, end] = [page.indexOf(mark('start')), page.lastIndexOf(mark('end'))];
  return start >= 0 && end > start ? page.slice(start + mark('start').length, end) : undefined;
}
