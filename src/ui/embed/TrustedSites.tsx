import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { setTrusted, useTrusted } from './trust';
import './embed.css';

/** For the empty page. */
export function TrustedSites(): ReactNode {
  const { origins } = useTrusted();
  if (origins.length === 0) return null;
  return (
    <section className="trusted" aria-label="Trusted sites">
      <span className="muted">May send traces without asking:</span>
      {origins.map((origin) => (
        <span key={origin}>
          {origin}
          <button
            type="button"
            className="icon-button"
            aria-label={`Stop trusting ${origin}`}
            title="Stop trusting it"
            onClick={() => setTrusted(origin, false)}
          >
            <X size={12} />
          </button>
        </span>
      ))}
    </section>
  );
}
