import { FileUp, X } from 'lucide-react';
import { type ChangeEvent, type ReactNode, useRef, useState } from 'react';
import { checkXmlSize, decodeText, topologyOfXml } from '../../../engine/api';
import { setView, useTrace, useView } from '../../state/store';

const choose = (topology: string): void => setView({ topology: topology.trim(), placementZoom: undefined });

/** The ways to write a topology, each of a size that holds this trace's ranks. */
export function TopologyForms(): ReactNode {
  const { rankCount } = useTrace().info;
  const half = 2 ** Math.max(0, Math.min(5, Math.floor(Math.log2(rankCount / 4))));
  const nodes = Math.ceil(rankCount / (2 * half));
  const forms = [
    [`${nodes}x2x${half}`, 'nodes × packages × cores'],
    [`2x${Math.ceil(nodes / 2)}x2x${half}`, 'the same, under two switches'],
    [`${nodes}x package:2 core:${half} pu:2`, 'nodes, each as hwloc describes it'],
  ];
  return (
    <dl className="topology-forms">
      {forms.map(([text, meaning]) => (
        <div key={text}>
          <dt>
            <button type="button" className="link" onClick={() => choose(text)}>
              {text}
            </button>
          </dt>
          <dd>{meaning}</dd>
        </div>
      ))}
    </dl>
  );
}

interface Props {
  /** Whether the trace has nodes of its own to go back to. */
  hasNodes: boolean;
  isBad: boolean;
  status?: string;
  children: ReactNode;
}

export function TopologyBar({ hasNodes, isBad, status, children }: Props): ReactNode {
  const { rankCount } = useTrace().info;
  const topology = useView('topology');
  const picker = useRef<HTMLInputElement>(null);
  const [draft, setDraft] = useState<{ text: string; of: string; problem?: string }>({ text: topology, of: topology });
  if (draft.of !== topology) setDraft({ text: topology, of: topology });

  /** The file is one node. It becomes text, so that it travels in the link, behind as many nodes as the ranks need. */
  const readFile = async ({ target }: ChangeEvent<HTMLInputElement>) => {
    const file = target.files?.[0];
    target.value = '';
    if (!file) return;
    try {
      checkXmlSize(file.size);
      const { text, cores } = await topologyOfXml(decodeText(new Uint8Array(await file.arrayBuffer())));
      const whole = `${Math.ceil(rankCount / cores)}x ${text}`;
      setDraft({ text: whole, of: topology });
      choose(whole);
    } catch (error) {
      setDraft({ ...draft, problem: (error as Error).message });
    }
  };
  const apply = () => draft.text.trim() !== topology && choose(draft.text);
  return (
    <div className="placement-bar">
      <div className="placement-field">
        <label className="muted" htmlFor="topology">
          Topology
        </label>
        <input
          id="topology"
          aria-invalid={isBad}
          placeholder={hasNodes ? "The trace's nodes; or type one, as 4x2x8" : 'As 4x2x8, or 4x package:2 core:8'}
          spellCheck={false}
          autoComplete="off"
          value={draft.text}
          onChange={({ target }) => setDraft({ text: target.value, of: topology })}
          onKeyDown={({ key }) => key === 'Enter' && apply()}
          onBlur={apply}
        />
        {topology !== '' && (
          <button
            type="button"
            className="muted"
            aria-label={hasNodes ? "Use the trace's nodes" : 'Clear the topology'}
            title={hasNodes ? "Use the trace's nodes" : 'Clear the topology'}
            onClick={() => choose('')}
          >
            <X size={13} aria-hidden />
          </button>
        )}
      </div>
      <button
        type="button"
        className="button"
        title="Read a node from the file that `lstopo node.xml` writes"
        onClick={() => picker.current?.click()}
      >
        <FileUp size={13} aria-hidden /> hwloc XML
      </button>
      <input ref={picker} type="file" accept=".xml" aria-label="hwloc XML file" hidden onChange={readFile} />
      <span role="status" className={draft.problem ? 'placement-status bad' : 'placement-status muted clip'}>
        {draft.problem ?? status}
      </span>
      {children}
    </div>
  );
}
