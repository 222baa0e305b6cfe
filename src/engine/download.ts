import type { InputFile } from '../io/source';

function pathOf({ pathname }: URL): string {
  const path = pathname.replace(/^\/+/, '') || 'trace';
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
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
  const response = await fetch(address, { signal }).catch(() => {
    signal.throwIfAborted();
    throw new Error(
      `${address} could not be fetched. Its server is out of reach, or does not let other sites read it (CORS).`,
    );
  });
  if (!response.ok || !response.body)
    throw new Error(`${address} could not be fetched: its server answered ${response.status}.`);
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
    throw new Error(`The download of ${address} broke off after ${received.toLocaleString('en')} bytes.`);
  });
  return { path: pathOf(new URL(address)), file, size: file.size };
}
