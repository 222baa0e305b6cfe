import { createRoot } from 'react-dom/client';
import { startStories } from './story/start';
import './theme/base.css';
import './controls/controls.css';
import './charts/charts.css';
import './figures/figures.css';
import './phone/page.css';
import { startKeyboard } from './commands/keyboard';
import { startEmbedding } from './embed/start';
import { startTakingPastedLinks } from './share/pasting';
import { App } from './shell/App';
import { startWarmingUp } from './shell/warmUp';
import { startFollowingAddress } from './state/address';
import { startWordingMissingScripts } from './state/retry';
import { type AppState, useApp } from './state/store';
import { FONT } from './theme/colours';
import { startTheme } from './theme/theme';

const root = document.getElementById('root') as HTMLElement;

/** For scripts that drive the page. */
function announce({ loading, error, trace, program, isDrawn }: AppState): void {
  const state = loading
    ? 'loading'
    : error || program?.failure?.refusal
      ? 'error'
      : !trace
        ? 'empty'
        : isDrawn
          ? 'ready'
          : 'loading';
  if (root.dataset.state !== state) root.dataset.state = state;
}

startWordingMissingScripts();
startWarmingUp();
startTheme();
startKeyboard();
startStories();
startEmbedding();
startFollowingAddress();
startTakingPastedLinks();
announce(useApp.getState());
useApp.subscribe(announce);
// A canvas does not draw again when a font arrives, so the page waits for it.
void document.fonts.load(`11px ${FONT}`).finally(() => createRoot(root).render(<App />));
