/** The page around the timeline, and the ways to give it a trace. */
import { expect, type Locator, type Page } from '@playwright/test';
import { readFragment, writeFragment } from '../../src/share/fragment';
import { DEFAULT_VIEW, type View } from '../../src/share/view';
import type { Host } from './host';
import { Timeline } from './timeline';
import type { Files } from './traces';

export class App {
  readonly timeline: Timeline;
  readonly header: Locator;
  readonly panel: Locator;
  readonly findings: Locator;
  readonly tooltip: Locator;
  readonly error: Locator;
  readonly notice: Locator;

  constructor(
    readonly page: Page,
    private readonly host: Host,
  ) {
    this.timeline = new Timeline(page);
    this.header = page.getByRole('banner');
    this.panel = page.getByRole('tabpanel');
    this.findings = page.getByRole('complementary', { name: 'Findings' });
    this.tooltip = page.getByRole('tooltip');
    this.error = page.getByRole('alert');
    this.notice = page.locator('.notice[role=status]');
  }

  expectState(state: 'empty' | 'loading' | 'ready' | 'error'): Promise<void> {
    return expect(this.page.locator('#root')).toHaveAttribute('data-state', state);
  }

  /** Waits until the trace is drawn and every analysis in sight has answered. */
  async settle(): Promise<void> {
    await this.expectState('ready');
    await expect(this.page.locator('[aria-busy=true]')).toHaveCount(0);
  }

  /** `facts` is part of the header's line, and tells the new trace from one that was open before. */
  async expectTrace(facts: string | RegExp): Promise<void> {
    await expect(this.header).toContainText(facts);
    await this.settle();
  }

  async openEmpty(url = this.host.url): Promise<void> {
    await this.page.goto(url);
    await expect(this.button('Choose files')).toBeVisible();
    await this.expectState('empty');
  }

  /** Opens files by their address. A string is taken as the fragment itself. */
  async open(files: Files, view: Partial<View> | string = {}): Promise<void> {
    const fragment = typeof view === 'string' ? view : writeFragment({ ...DEFAULT_VIEW, ...view });
    await this.page.goto(`${this.host.url}${this.host.publish(files)}${fragment && `#${fragment}`}`);
    await this.settle();
  }

  choose(paths: string[]): Promise<void> {
    return this.page.locator('input[type=file][multiple]').setInputFiles(paths);
  }

  /** Through the browser's own input, since a scripted event cannot carry a folder. */
  async drop(paths: string[]): Promise<void> {
    const session = await this.page.context().newCDPSession(this.page);
    const drag = { x: 400, y: 300, data: { items: [], files: paths, dragOperationsMask: 1 } };
    await session.send('Input.dispatchDragEvent', { type: 'dragEnter', ...drag });
    await session.send('Input.dispatchDragEvent', { type: 'dragOver', ...drag });
    await expect(this.page.getByText('Drop to open')).toBeVisible();
    await session.send('Input.dispatchDragEvent', { type: 'drop', ...drag });
  }

  /** Waits until the address holds these fields. */
  expectView(fields: Partial<View>): Promise<void> {
    const inAddress = () => {
      const { view } = readFragment(new URL(this.page.url()).hash);
      return Object.fromEntries(Object.keys(fields).map((key) => [key, view[key as keyof View]]));
    };
    return expect.poll(inAddress).toEqual(fields);
  }

  button(name: string | RegExp): Locator {
    return this.page.getByRole('button', { name, exact: true });
  }

  async chooseExport(item: string): Promise<void> {
    await this.button('Export').click();
    await this.page.getByRole('menuitem', { name: item }).click();
  }

  select(name: string | RegExp): Locator {
    return this.page.getByRole('combobox', { name, exact: true });
  }

  plot(name: string): Locator {
    return this.panel.getByRole('img', { name, exact: true });
  }

  async showTab(name: string): Promise<void> {
    await this.page.getByRole('tab', { name }).click();
    await this.settle();
  }

  expectScope(label: string): Promise<void> {
    return expect(this.select('Scope').locator('option:checked')).toHaveText(label);
  }

  /** The first cells of the panel's row with that heading. */
  expectRow(name: string | RegExp, cells: string[]): Promise<void> {
    const row = this.panel.getByRole('row').filter({ has: this.page.getByRole('rowheader', { name, exact: true }) });
    const texts = async () => (await row.getByRole('cell').allTextContents()).slice(0, cells.length);
    return expect.poll(texts, `the row of ${name}`).toEqual(cells);
  }

  async expectFacts(facts: Record<string, string>): Promise<void> {
    for (const [label, value] of Object.entries(facts))
      await expect(this.panel.locator(`dt:text-is("${label}") + dd`)).toHaveText(value);
  }
}
