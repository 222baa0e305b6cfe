/** A recording as an LTTng kernel trace. */
import { channelOf, idOf, type MetadataOptions, packetizedMetadata } from './ctfMetadata';
import { type Append, CtfStream, type StreamOptions } from './ctfStream';
import { type Discards, EVENT_TYPES, type Recording } from './kernelEvents';

export interface CtfOptions extends Partial<MetadataOptions & StreamOptions> {
  discards?: Discards;
}

const DEFAULTS: MetadataOptions & StreamOptions = {
  header: 'large',
  callChannel: false,
  unusedClasses: 0,
  hostname: 'simulated',
  packetBytes: 4096,
  index: false,
};

/** It holds one packet for each stream, however long the recording. */
export function writeCtf(recording: Recording, { discards, ...given }: CtfOptions, append: Append): void {
  const options = { ...DEFAULTS, ...given };
  const appendInFolder: Append = (path, bytes) => append(`kernel/${path}`, bytes);
  appendInFolder('metadata', packetizedMetadata(options));
  const channels = (options.callChannel ? [0, 1] : [0]).map((channel) =>
    Array.from({ length: recording.cpus }, (_, cpu) => new CtfStream(channel, cpu, options, appendInFolder)),
  );
  const streamsByType = EVENT_TYPES.map((type) => channels[channelOf(type, options)]);
  const ids = EVENT_TYPES.map((type) => idOf(type, options));
  let lastNs = 0;
  recording.play((event) => {
    const stream = streamsByType[event.type.index][event.cpu];
    if (discards?.(event)) stream.discard(event);
    else stream.write(ids[event.type.index], event);
    lastNs = event.ns;
  });
  for (const stream of channels.flat()) stream.close(lastNs);
}

/** File contents by path, for `readTrace`. */
export function ctfFiles(recording: Recording, options: CtfOptions = {}): Record<string, Uint8Array> {
  const pieces: Record<string, Uint8Array[]> = {};
  writeCtf(recording, options, (path, bytes) => {
    pieces[path] ??= [];
    pieces[path].push(bytes.slice());
  });
  return Object.fromEntries(Object.entries(pieces).map(([path, list]) => [path, new Uint8Array(Buffer.concat(list))]));
}
