import type { Command } from '../commands/command';
import { useApp } from '../state/store';
import { save, saveFigure } from './saving';

const timelineAs = (format: 'svg' | 'png'): Command => ({
  title: `Timeline as ${format.toUpperCase()}`,
  group: 'Page',
  run() {
    const timeline = document.querySelector<HTMLElement>('.timeline');
    if (timeline) void saveFigure(timeline, 'Timeline', format);
  },
});

export const FIGURE_COMMANDS = {
  saveTimelineSvg: timelineAs('svg'),
  saveTimelinePng: timelineAs('png'),
  saveFindings: {
    title: 'Findings as Markdown',
    group: 'Page',
    run() {
      const { trace } = useApp.getState();
      if (trace) void save('Findings', 'md', async () => (await import('./findingsFile')).findingsFile(trace));
    },
  },
} satisfies Record<string, Command>;
