import type { ReactNode } from 'react';
import { DEFAULT_VIEW } from '../../share/view';
import { SAMPLES } from '../shell/samples';
import { visitUrl } from '../state/address';
import { useApp } from '../state/store';
import { type Sample, thumbnailUrl } from './catalogue';
import './gallery.css';

function Card({ sample }: { sample: Sample }): ReactNode {
  const { id, method, title, facts, about, url, run } = sample;
  const theme = useApp((state) => state.theme);
  return (
    <button
      type="button"
      className="sample"
      aria-label={`${method}: ${title}`}
      aria-describedby={`about-${id}`}
      onClick={() => visitUrl(url, run && { ...DEFAULT_VIEW, ...run })}
    >
      <img src={thumbnailUrl(sample, theme)} alt="" loading="lazy" draggable={false} />
      <span className="sample-method">{method}</span>
      <strong>{title}</strong>
      <span id={`about-${id}`} className="sample-about muted">
        <span>{about}</span> <span className="sample-facts">{facts}</span>
      </span>
    </button>
  );
}

export function Gallery(): ReactNode {
  return (
    SAMPLES.length > 0 && (
      <section className="gallery" aria-label="Samples">
        <h2>
          Or try a sample <span className="muted">Each comes with a short story that teaches its method.</span>
        </h2>
        <div className="samples">
          {SAMPLES.map((sample) => (
            <Card key={sample.id} sample={sample} />
          ))}
        </div>
      </section>
    )
  );
}
