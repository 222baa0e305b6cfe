/** One HTML file that holds the app and a `.strobe` file. */
import { formatBytes, formatCount } from '../model/quantities';
import { enclosed } from './viewerFile';

/** A browser holds the file's text, its bytes and the trace at once. */
export const MOST_HTML_RECORDS = 30_000_000;
export const MOST_HTML_TRACE_BYTES = 100_000_000;

/** A `<meta>` of this name tells an export from the bare viewer. */
export const EXPORT_MARK = 'strobe-export';

/** The type of the inert `<script>` elements that each hold a stretch of the `.strobe` file, in base64. */
export const CARRIED_TYPE = 'application/x-strobe';
const STRETCH_BYTES = 3 << 13;

/** Workers start from a Blob, and some decoders are generated code. Nothing may come from a network or go to one. */
const POLICY = [
  "default-src 'none'",
  "script-src 'unsafe-inline' 'unsafe-eval'",
  "style-src 'unsafe-inline'",
  'worker-src blob:',
  'img-src data: blob:',
  'font-src data:',
  'connect-src data: blob:',
  "form-action 'none'",
  "base-uri 'none'",
].join('; ');

/** Most of a small export is its script, and without all of that only a style can say so. */
export const CUT_SHORT_FILE = 'This file was cut short before its trace. Ask for it again, or save it again.';

/** A part of the run may still fit. */
export class TooLargeForHtml extends Error {}

type Counts = Record<'spans' | 'messages' | 'collectives' | 'counterSamples' | 'events', number>;

/** Why a whole trace cannot be an HTML file, if that is known before any of it is written. */
export function whyNotHtml({ spans, messages, collectives, counterSamples, events }: Counts): string | undefined {
  const records = spans + messages + collectives + counterSamples + events;
  return records > MOST_HTML_RECORDS
    ? `An HTML file holds at most ${formatCount(MOST_HTML_RECORDS)} records, and this trace has ${formatCount(records)}.`
    : undefined;
}

const asText = (text: string): string => text.replace(/[&<>"]/g, (sign) => `&#${sign.charCodeAt(0)};`);

/** `writeStrobe` gives the `.strobe` file in chunks, and `write` takes the page in pieces. Neither is held whole. */
export async function writeHtmlFile(
  { app, title }: { app: string; title: string },
  writeStrobe: (onChunk: (bytes: Uint8Array) => void) => Promise<void>,
  write: (text: string) => void,
): Promise<void> {
  write(`<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="${EXPORT_MARK}" content="1">
<title>${asText(title)} · Strobe</title>
<style>html:not(:has(#root))::before{content:"${CUT_SHORT_FILE}";display:block;margin:2em;font-family:sans-serif}</style>
${enclosed(app)}
</head><body><div id="root" data-state="loading"></div>
<noscript>This file holds the trace ${asText(title)} and its viewer. Save it, and open it in a browser that runs JavaScript.</noscript>
`);
  let size = 0;
  await writeStrobe((bytes) => {
    size += bytes.length;
    if (size > MOST_HTML_TRACE_BYTES)
      throw new TooLargeForHtml(`An HTML file holds at most ${formatBytes(MOST_HTML_TRACE_BYTES)} of packed trace.`);
    const elements: string[] = [];
    for (let at = 0; at < bytes.length; at += STRETCH_BYTES) {
      const text = btoa(Reflect.apply(String.fromCharCode, null, bytes.subarray(at, at + STRETCH_BYTES)));
      elements.push(`<script type="${CARRIED_TYPE}">${text}</script>\n`);
    }
    write(elements.join(''));
  });
  write('</body></html>\n');
}

/** The bytes of those elements' texts, up to the first damage. The reader of `.strobe` then says what is missing. */
export function carriedBytes(texts: Iterable<string>): Uint8Array<ArrayBuffer>[] {
  const stretches: Uint8Array<ArrayBuffer>[] = [];
  for (const text of texts) {
    let letters: string;
    try {
      letters = atob(text);
    } catch {
      break;
    }
    const bytes = new Uint8Array(letters.length);
    for (let i = 0; i < bytes.length; i++) bytes[i] = letters.charCodeAt(i);
    stretches.push(bytes);
  }
  return stretches;
}
