import { ExternalLink, Keyboard, PanelRight, ShieldOff } from 'lucide-react';
import type { ReactNode } from 'react';
import { CommandButton, TraceTitle } from '../shell/Header';
import { Logo } from '../shell/Logo';
import { useApp } from '../state/store';
import { openInTab } from './openInTab';
import { setTrusted, useTrusted } from './trust';
import './embed.css';

/** In a frame, the browser keeps a list of trusted sites that the start page cannot see. */
function StopTrusting(): ReactNode {
  const { origins } = useTrusted();
  if (origins.length === 0) return null;
  const label = `Stop trusting ${origins.join(', ')}`;
  const forget = () => {
    for (const origin of origins) setTrusted(origin, false);
  };
  return (
    <button type="button" className="icon-button" aria-label={label} title={label} onClick={forget}>
      <ShieldOff size={16} />
    </button>
  );
}

export default function EmbedHeader(): ReactNode {
  const trace = useApp((state) => state.trace);
  return (
    <header className="header embedded">
      <Logo size={16} />
      {trace && <TraceTitle trace={trace} />}
      <span className="header-actions">
        <StopTrusting />
        {trace && (
          <>
            <CommandButton name="help" icon={Keyboard} />
            <CommandButton name="toggleFindings" icon={PanelRight} />
            <button type="button" className="button" onClick={openInTab}>
              Open in Strobe <ExternalLink size={13} aria-hidden />
            </button>
          </>
        )}
      </span>
    </header>
  );
}
