import { lazy, type ReactNode, Suspense, useEffect } from 'react';
import { Contained } from '../controls/Contained';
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

export function App(): ReactNode {
  const trace = useApp((state) => state.trace);
  const program = useApp((state) => state.program);
  const dialog = useApp((state) => state.dialog);
  useEffect(() => {
    document.title = trace ? `${trace.info.title} · Strobe` : 'Strobe';
  }, [trace]);
  return (
    <TraceProvider value={trace}>
      <Suspense>{isEmbedded ? <EmbedHeader /> : <Header />}</Suspense>
      {program && !isEmbedded && <RunBar />}
      <Notices />
      <Contained key={trace?.handle}>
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
        <Suspense>{trace && dialog?.kind === 'filters' && <FiltersDialog />}</Suspense>
        <Suspense>{trace && dialog?.kind === 'save' && <SaveDialog {...dialog} />}</Suspense>
        <Suspense>{trace && dialog?.kind === 'share' && <ShareDialog finding={dialog.finding} />}</Suspense>
      </Contained>
      <Suspense>{dialog?.kind === 'budget' && <BudgetDialog />}</Suspense>
      <Suspense>{dialog?.kind === 'help' && <HelpDialog />}</Suspense>
      <Suspense>{dialog?.kind === 'palette' && <Palette lanesOnly={dialog.lanesOnly} />}</Suspense>
      <Suspense>{dialog?.kind === 'offer' && <OfferDialog offer={dialog.offer} />}</Suspense>
      <SavingBar />
      <Loading />
      <FileInputs />
      <Tooltip />
    </TraceProvider>
  );
}
