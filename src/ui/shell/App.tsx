import { lazy, type ReactNode, useEffect } from 'react';
import { Aside, Contained } from '../controls/Contained';
import { closeDialog } from '../controls/Dialog';
import { Tooltip } from '../controls/Tooltip';
import { isEmbedded } from '../embed/options';
import { SavingBar } from '../figures/SavingBar';
import { ProgramPage, RunBar } from '../predict/parts';
import { TraceProvider, useApp } from '../state/store';
import { Stage } from '../story/Stage';
import { EmptyPage } from './EmptyPage';
import { FileInputs } from './FileInputs';
import { Header } from './Header';
import { Loading } from './Loading';
import { Notices } from './Notices';
import { useWorkspace } from './warmUp';
import './shell.css';

const BudgetDialog = lazy(() => import('../stream/BudgetDialog'));
const EmbedHeader = lazy(() => import('../embed/EmbedHeader'));
const HelpDialog = lazy(() => import('../commands/HelpDialog'));
const Palette = lazy(() => import('../commands/Palette'));
const FiltersDialog = lazy(() => import('../filters/FiltersDialog'));
const OfferDialog = lazy(() => import('../embed/OfferDialog'));
const SaveDialog = lazy(() => import('./SaveDialog'));
const ShareDialog = lazy(() => import('../share/ShareDialog'));

function LoadedWorkspace(): ReactNode {
  const { Workspace, error } = useWorkspace();
  if (Workspace) return <Workspace />;
  if (error) throw error;
  return (
    <main className="placeholder" aria-busy>
      <span className="working">Working…</span>
    </main>
  );
}

function OpenDialog(): ReactNode {
  const [trace, dialog] = [useApp((state) => state.trace), useApp((state) => state.dialog)];
  switch (dialog?.kind) {
    case 'filters':
      return trace && <FiltersDialog key={trace.handle} />;
    case 'save':
      return trace && <SaveDialog key={trace.handle} {...dialog} />;
    case 'share':
      return trace && <ShareDialog key={trace.handle} finding={dialog.finding} />;
    case 'budget':
      return <BudgetDialog />;
    case 'help':
      return <HelpDialog />;
    case 'palette':
      return <Palette lanesOnly={dialog.lanesOnly} />;
    case 'offer':
      return <OfferDialog offer={dialog.offer} />;
  }
}

export function App(): ReactNode {
  const trace = useApp((state) => state.trace);
  const program = useApp((state) => state.program);
  const dialog = useApp((state) => state.dialog);
  useEffect(() => {
    document.title = trace ? `${trace.info.title} · Strobe` : 'Strobe';
  }, [trace]);
  return (
    <TraceProvider value={trace}>
      <Aside what="The header">{isEmbedded ? <EmbedHeader /> : <Header />}</Aside>
      {program && !isEmbedded && <RunBar />}
      <Notices />
      <Contained key={trace?.handle} onError={() => useApp.setState({ error: 'The page could not be drawn.' })}>
        {trace ? (
          <Stage>
            <LoadedWorkspace />
          </Stage>
        ) : program ? (
          <ProgramPage />
        ) : isEmbedded ? (
          <main className="placeholder">No trace is open yet.</main>
        ) : (
          <EmptyPage />
        )}
      </Contained>
      <Aside key={dialog?.kind} what="The dialog" onError={closeDialog}>
        <OpenDialog />
      </Aside>
      <SavingBar />
      <Loading />
      <FileInputs />
      <Tooltip />
    </TraceProvider>
  );
}
