/** Reads what `lstopo node.xml` writes, in version 1 or 2. */
import { formatBytes } from '../../../model/quantities';
import {
  checkTopologyLimit,
  coreCount,
  type Level,
  levelOf,
  type Shape,
  simplified,
  TOPOLOGY_LIMITS,
  writeShapes,
} from './shape';

interface XmlObject {
  type?: string;
  /** Of a `Cache`, in version 1: 3 for L3. */
  depth?: string;
  object?: XmlObject[];
}

export function checkXmlSize(bytes: number): void {
  const most = TOPOLOGY_LIMITS.xmlBytes;
  if (bytes > most) throw new Error(`The topology file is larger than ${formatBytes(most)}, Strobe's limit.`);
}

/** Memory and devices hold no cores, and so fall away. Cores stay in the file's order, which is hwloc's logical one. */
function shapesOf(objects: XmlObject[] = [], depth = 1): Shape[] {
  return objects.flatMap(({ type = '', depth: cache, object }): Shape[] => {
    // Version 2 hangs a NUMA node beside its cores, under a group that is there for it.
    const isNuma = type === 'Group' && object?.some((child) => child.type === 'NUMANode' && !child.object);
    const level: Level = isNuma ? 'numa' : (levelOf(type === 'Cache' ? `l${cache}` : type) ?? 'group');
    const holds = level === 'core' ? [] : shapesOf(object, depth + 1);
    if (holds.length === 0 && level !== 'core' && level !== 'pu') return [];
    checkTopologyLimit('levels', depth);
    return [{ level, count: 1, holds }];
  });
}

/** The machine as text that `readTopologyText` reads, and that is short enough for a link. */
export async function topologyOfXml(xml: string): Promise<{ text: string; cores: number }> {
  checkXmlSize(xml.length);
  const { XMLParser, XMLValidator } = await import('fast-xml-parser');
  const refusal = (cause: string) => new Error(`The topology file ${cause} \`lstopo node.xml\` writes one.`);
  const verdict = XMLValidator.validate(xml.trimStart());
  if (verdict !== true) throw refusal(`is not well-formed XML: at line ${verdict.err.line}, ${verdict.err.msg}`);
  const parser = new XMLParser({
    ignoreAttributes: (name) => name !== 'type' && name !== 'depth',
    attributeNamePrefix: '',
    processEntities: false,
    isArray: (name) => name === 'object',
  });
  let objects: XmlObject[] | undefined;
  try {
    objects = (parser.parse(xml) as { topology?: XmlObject }).topology?.object;
  } catch (cause) {
    // The parser's own limit of nesting is higher than ours.
    if (/nested tags/.test((cause as Error).message)) checkTopologyLimit('levels', Infinity);
    throw refusal(`cannot be read: ${(cause as Error).message}.`);
  }
  const machines = simplified(shapesOf(objects));
  if (machines.length === 0) throw refusal('describes no cores.');
  const isOneNode = machines.length === 1 && machines[0].level === 'node' && machines[0].count === 1;
  const shapes = isOneNode ? machines[0].holds : machines;
  return { text: writeShapes(shapes), cores: coreCount(shapes) };
}
