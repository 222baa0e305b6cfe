import { Download } from 'lucide-react';
import { type ReactNode, useEffect, useRef } from 'react';
import { Menu } from '../controls/Menu';
import { savables, saveFigure } from '../figures/saving';

interface Props {
  /** It names the file, and the figure in the Export menu. */
  label: string;
  className?: string;
  children: ReactNode;
}

/** Whatever is in it can be saved as SVG or PNG: canvases, SVG and text. What has the class `on-screen` is left out. */
export function Figure({ label, className = '', children }: Props): ReactNode {
  const figure = useRef<HTMLElement>(null);
  useEffect(() => {
    const element = figure.current as HTMLElement;
    savables.set(element, { label });
    return () => void savables.delete(element);
  }, [label]);
  const items = (['svg', 'png'] as const).map((format) => ({
    label: `Save as ${format.toUpperCase()}`,
    run: () => void saveFigure(figure.current as HTMLElement, label, format),
  }));
  return (
    <figure ref={figure} className={`plot ${className}`}>
      <Menu
        align="start"
        sections={[items]}
        trigger={
          <button
            type="button"
            className="icon-button save-figure"
            aria-label="Save this plot"
            title="Save as SVG or PNG"
          >
            <Download size={12} />
          </button>
        }
      />
      {children}
    </figure>
  );
}
