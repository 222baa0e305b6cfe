import { splitPath } from '../../../io/text';
import { naturalOrder } from '../../../model/lanes';
import { UNNAMED_HOST } from '../../../model/system';
import type { OpenTrace } from './openTrace';

interface Host {
  name: string;
  /** The boot, as far as the trace tells one from another. */
  boot?: string;
  folder: string;
}

const isUserSpace = ({ schema }: OpenTrace): boolean => schema.env.get('domain') === 'ust';

function describe({ schema, folder }: OpenTrace): Host {
  const name = `${schema.env.get('hostname') ?? schema.env.get('host') ?? ''}`;
  return { name, boot: schema.streams[0].clock.uuid ?? (name ? undefined : (schema.uuid ?? folder)), folder };
}

/** The hosts' names, and each trace's row of them. Two machines may have one name, but not one boot. */
export function findHosts(traces: OpenTrace[]): { names: string[]; hostOf: number[] } {
  const hosts: Host[] = [];
  const chosen = new Map<OpenTrace, Host>();
  for (const trace of traces.toSorted((a, b) => Number(isUserSpace(a)) - Number(isUserSpace(b)))) {
    const own = describe(trace);
    const namesakes = hosts.filter(({ name }) => name === own.name || (isUserSpace(trace) && own.name === ''));
    const host =
      namesakes.find(({ boot }) => boot === own.boot) ?? (isUserSpace(trace) ? namesakes[0] : undefined) ?? own;
    if (host === own) hosts.push(own);
    chosen.set(trace, host);
  }
  const nameOf = (host: Host): string => {
    const folder = splitPath(host.folder.replace(/\/(kernel|ust(\/.*)?)$/, '')).name;
    if (host.name === '') return (hosts.length > 1 && folder) || UNNAMED_HOST;
    return hosts.some((other) => other !== host && other.name === host.name) ? `${host.name} (${folder})` : host.name;
  };
  const sorted = hosts.map((host) => ({ host, name: nameOf(host) })).sort((a, b) => naturalOrder(a.name, b.name));
  return {
    names: sorted.map(({ name }) => name),
    hostOf: traces.map((trace) => sorted.findIndex(({ host }) => host === chosen.get(trace))),
  };
}
