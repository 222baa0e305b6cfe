/** Ways to a line of the source. */
import type { ReactNode } from 'react';
import type { SpanRef } from '../../../engine/api';
import type { SourceLine } from '../../../model/prediction';
import type { Frame } from '../../../model/trace';
import { setView, useApp, useTrace } from '../../state/store';
import { useQuery } from '../../state/useAnalysis';

export const describeLine = ({ file, line }: SourceLine): string => `${file.split('/').pop()}${line ? `:${line}` : ''}`;

export function showLine({ file, line }: SourceLine): void {
  setView({ source: { file, line }, tab: 'source' });
  useApp.setState({ drawerOpen: true });
}

export function LineLink({ at, children }: { at: SourceLine; children?: ReactNode }): ReactNode {
  return (
    <button type="button" className="link" title={at.file} onClick={() => showLine(at)}>
      {children ?? describeLine(at)}
    </button>
  );
}

/** It is plain text where the source is not at hand. */
export function FrameLink({ frame: { file, line }, children }: { frame: Frame; children: ReactNode }): ReactNode {
  return useTrace().info.prediction && file && line ? <LineLink at={{ file, line }}>{children}</LineLink> : children;
}

export function LineOfCall({ span }: { span: SpanRef }): ReactNode {
  const frame = useQuery('spanDetails', span).value?.site[0];
  return (
    frame?.file && <FrameLink frame={frame}>{describeLine({ file: frame.file, line: frame.line ?? 0 })}</FrameLink>
  );
}
