import { givenTheme } from '../embed/options';
import { withStorage } from '../state/storage';
import { useApp } from '../state/store';

const STORED_AS = 'strobe.theme';

/** By the address, or by the page around this one. */
let imposed = givenTheme;

function apply(theme: 'light' | 'dark'): void {
  document.documentElement.dataset.theme = theme;
  useApp.setState({ theme });
}

/** The theme is the system's until the user picks one. */
export function startTheme(): void {
  const systemIsDark = matchMedia('(prefers-color-scheme: dark)');
  const follow = () => {
    const chosen = imposed ?? withStorage((storage) => storage.getItem(STORED_AS));
    apply(chosen === 'light' || chosen === 'dark' ? chosen : systemIsDark.matches ? 'dark' : 'light');
  };
  systemIsDark.addEventListener('change', follow);
  follow();
}

export function imposeTheme(theme: 'light' | 'dark'): void {
  imposed = theme;
  apply(theme);
}

export function toggleTheme(): void {
  imposed = undefined;
  const theme = useApp.getState().theme === 'dark' ? 'light' : 'dark';
  withStorage((storage) => storage.setItem(STORED_AS, theme));
  apply(theme);
}
