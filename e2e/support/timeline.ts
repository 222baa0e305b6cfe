/** The timeline as a user sees it: places are named by a lane's label and a time. */
import { expect, type Locator, type Page } from '@playwright/test';
import { parseTime } from '../../src/model/time';
import { PATIENCE_MS } from './patience';
import { backgroundOf, boxOf, colourIn } from './pixels';

type Point = [x: number, y: number];

export class Timeline {
  readonly canvas: Locator;
  readonly axis: Locator;
  readonly overview: Locator;
  readonly structure: Locator;
  readonly legend: Locator;
  /** The labels of the rows from the top down, without the pinned ones and the column of nodes. */
  readonly labels: Locator;
  readonly pinned: Locator;

  constructor(private readonly page: Page) {
    this.canvas = page.getByRole('img', { name: 'Timeline of the lanes' });
    this.axis = page.getByRole('img', { name: /^Time axis/ });
    this.overview = page.getByRole('img', { name: 'Overview of the whole run' });
    this.structure = page.getByRole('region', { name: 'Structure' });
    this.legend = page.getByRole('list', { name: 'Legend' }).getByRole('listitem');
    this.labels = page.getByRole('list', { name: 'Lanes', exact: true }).locator('li:not(.node)');
    this.pinned = page.getByRole('list', { name: 'Pinned lanes' }).getByRole('listitem');
  }

  /** To the nanosecond, as the axis says it. */
  async window(): Promise<{ startNs: number; endNs: number; widthNs: number }> {
    const [, ...ends] = /from (.+) to (.+)/.exec((await this.axis.getAttribute('aria-label')) ?? '') ?? [];
    const [startNs, endNs] = ends.map((end) => (end === '0' ? 0 : (parseTime(end.replaceAll('\u202f', '')) as number)));
    return { startNs, endNs, widthNs: endNs - startNs };
  }

  async expectWindow(startNs: number, endNs: number, toleranceNs = 0): Promise<void> {
    await expect(async () => {
      const shown = await this.window();
      const offNs = Math.max(Math.abs(shown.startNs - startNs), Math.abs(shown.endNs - endNs));
      expect(offNs, `${shown.startNs} to ${shown.endNs} is in view`).toBeLessThanOrEqual(toleranceNs);
    }).toPass({ timeout: PATIENCE_MS });
  }

  /** The first row with that label. */
  row(label: string): Locator {
    return this.pinned
      .or(this.labels)
      .filter({ has: this.page.getByText(label, { exact: true }) })
      .first();
  }

  private async across(ns: number): Promise<number> {
    const { startNs, widthNs } = await this.window();
    return (ns - startNs) / widthNs;
  }

  async point(label: string, ns: number): Promise<Point> {
    const [row, canvas] = [await boxOf(this.row(label)), await boxOf(this.canvas)];
    return [canvas.x + (await this.across(ns)) * canvas.width, row.y + row.height / 2];
  }

  async click(label: string, ns: number): Promise<void> {
    await this.page.mouse.click(...(await this.point(label, ns)));
  }

  async drag(from: Point, to: Point): Promise<void> {
    const { mouse } = this.page;
    await mouse.move(...from);
    await mouse.down();
    await mouse.move(...to, { steps: 3 });
    await mouse.up();
  }

  async colourAt(label: string, ns: number): Promise<string> {
    const [row, { y, height }] = [await boxOf(this.row(label)), await boxOf(this.canvas)];
    const [top, bottom] = [(row.y - y) / height, (row.y + row.height - y) / height];
    return colourIn(this.canvas, { x: await this.across(ns), top, bottom });
  }

  legendColour(entry: string): Promise<string> {
    return backgroundOf(this.legend.filter({ hasText: entry }).first().locator('.swatch'));
  }

  /** Waits until that place has the colour that the legend gives to `entry`. */
  async expectDrawn(label: string, ns: number, entry: string): Promise<void> {
    const colour = await this.legendColour(entry);
    await expect.poll(() => this.colourAt(label, ns), `${entry} on ${label} at ${ns} ns`).toBe(colour);
  }

  async laneAction(label: string, action: string): Promise<void> {
    await this.row(label).click({ button: 'right' });
    await this.page.getByRole('menuitem', { name: action }).click();
    await expect(this.page.getByRole('menu')).toHaveCount(0);
  }
}
