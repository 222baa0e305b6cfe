import type { InputFile } from '../io/source';
import { isLoopback } from '../model/addresses';

const SAVE_AND_DROP = 'download the file yourself and drop it here';
const SNIFFED_BYTES = 1024;

function pathOf({ pathname }: URL): string {
  const path = pathname.replace(/^\/+/, '') || 'trace';
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}

/** A browser hides why a fetch failed. But a request whose answer is not to be read succeeds if the server is there. */
async function whyNoAnswer(url: URL, signal: AbortSignal): Promise<string> {
  const origin: string | undefined = globalThis.origin;
  if (url.username || url.password) return `A page may not fetch an address with a password in it: ${SAVE_AND_DROP}.`;
  if (origin?.startsWith('https:') && url.protocol === 'http:' && !isLoopback(url))
    return `This page came by https, so the browser forbids it to read from http (mixed content). Use an https address, or ${SAVE_AND_DROP}.`;
  const unreachable = `${url.host} cannot be reached. Check the address, your network and any VPN.`;
  if (origin === undefined || origin === url.origin) return unreachable;
  const isThere = await fetch(url, { method: 'HEAD', mode: 'no-cors', credentials: 'omit', signal }).then(
    () => true,
    () => false,
  );
  return isThere
    ? `${url.host} answers, but does not let other sites read the file (CORS), or sends them to a login. Have it send the header "Access-Control-Allow-Origin: *", or ${SAVE_AND_DROP}.`
    : `${unreachable} If the address opens in a tab, ${SAVE_AND_DROP}.`;
}

function whyRefused(status: number): string {
  if (status === 404 || status === 410)
    return `It was not found (${status}). Check that the address is whole, and that the file is still there.`;
  if (status === 401 || status === 403)
    return `Its server wants a login, or the address has expired (${status}). Log in there, then ${SAVE_AND_DROP}.`;
  return `Its server answered ${status}. Try again later, or ${SAVE_AND_DROP}.`;
}

/** By its content, since servers give traces all kinds of types. */
async function isWebPage(file: Blob): Promise<boolean> {
  const head = await file.slice(0, SNIFFED_BYTES).text();
  return /^\s*</.test(head) && /<(!doctype\s+html|html|head|body)[\s>]/i.test(head);
}

/** Fetches a file into a Blob, which the browser may keep on disk. Its path is the URL's, so folders still hold. */
export async function download(
  address: string,
  signal: AbortSignal,
  onProgress: (fraction: number) => void,
): Promise<InputFile> {
  if (!URL.canParse(address) || !/^(https?|blob):$/.test(new URL(address).protocol)) {
    throw new Error(`${address} is not an http or https address.`);
  }
  const failure = (why: string) => new Error(`${address} could not be fetched. ${why}`);
  const response = await fetch(address, { signal }).catch(async () => {
    const why = await whyNoAnswer(new URL(address), signal);
    signal.throwIfAborted();
    throw failure(why);
  });
  if (!response.ok || !response.body) throw failure(whyRefused(response.status));
  const size = Number(response.headers.get('content-length')) || Number.POSITIVE_INFINITY;
  let received = 0;
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      received += chunk.length;
      onProgress(Math.min(1, received / size));
      controller.enqueue(chunk);
    },
  });
  const file = await new Response(response.body.pipeThrough(counter)).blob().catch(() => {
    signal.throwIfAborted();
    throw new Error(`The download of ${address} broke off after ${received.toLocaleString('en')} bytes. Try again.`);
  });
  if (await isWebPage(file)) {
    const what = response.redirected
      ? `leads to the web page ${response.url.split('?')[0]}, probably a login`
      : 'is a web page, such as a login, a preview or a list of files';
    throw new Error(
      `${address} ${what}, and not a trace. Give the file’s raw or download address, or ${SAVE_AND_DROP}.`,
    );
  }
  return { path: pathOf(new URL(address)), file, size: file.size };
}
