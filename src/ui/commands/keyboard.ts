import { hideTip } from '../controls/Tooltip';
import { useApp } from '../state/store';
import { type Command, TAP_SECONDS } from './command';
import { COMMANDS } from './commands';

function commandFor(event: KeyboardEvent): Command | undefined {
  const hasModifier = event.ctrlKey || event.metaKey;
  // AltGr, which types the brackets on many layouts, arrives as Ctrl with Alt.
  const isTyped = event.getModifierState('AltGraph') || (!hasModifier && !event.altKey);
  const letter = /^\p{L}$/u.test(event.key) ? `${event.shiftKey ? 'Shift+' : ''}${event.key.toLowerCase()}` : event.key;
  const names = isTyped ? [event.code, letter] : hasModifier && !event.altKey ? [`Mod+${letter}`] : [];
  // All but the page's own act on the timeline.
  const hasTime = useApp.getState().trace?.info.timeAxis !== 'none';
  const all = Object.values<Command>(COMMANDS).filter(({ group }) => hasTime || group === 'Page');
  return names.map((name) => all.find(({ keys }) => keys?.includes(name))).find(Boolean);
}

/** Text fields, menus and dialogs take all keys; other controls take only the arrows that they use. */
function belongsToTarget({ target, key }: KeyboardEvent): boolean {
  if (!(target instanceof Element)) return false;
  if (target.closest('input, textarea, dialog, [role=menu]')) return true;
  return (
    key.startsWith('Arrow') && target.closest('select, [role=tablist], [role=separator], [aria-haspopup]') !== null
  );
}

export function startKeyboard(): void {
  const held = new Map<string, Command>();
  let lastMs: number | undefined;
  const step = (nowMs: number) => {
    const seconds = Math.max(0, Math.min(0.1, (nowMs - (lastMs ?? nowMs)) / 1000));
    for (const command of held.values()) command.run(seconds);
    lastMs = held.size > 0 ? nowMs : undefined;
    if (held.size > 0) requestAnimationFrame(step);
  };
  addEventListener('keydown', (event) => {
    const command = event.defaultPrevented ? undefined : commandFor(event);
    if (!command || (!command.isGlobal && belongsToTarget(event))) return;
    event.preventDefault();
    hideTip();
    if (command.isHeld && held.has(event.code)) return;
    command.run(TAP_SECONDS);
    if (!command.isHeld) return;
    held.set(event.code, command);
    if (lastMs !== undefined) return;
    lastMs = performance.now();
    requestAnimationFrame(step);
  });
  addEventListener('keyup', ({ code }) => held.delete(code));
  addEventListener('blur', () => held.clear());
}
