import { otf2Archive } from '../src/testing/otf2/archive';
import { expect, test } from './support/test';
import { MS } from './support/traces';

const [RANKS, STEPS] = [16, 1000];

const spec = { regions: ['solve', 'MPI_Send', 'MPI_Recv'], locations: Array.from({ length: RANKS }, () => ({})) };
const ring = otf2Archive(
  spec,
  (events, rank) => {
    for (let at = 0; at < STEPS * MS; at += MS) {
      const [send, receive] = [at + 0.8 * MS, at + 0.9 * MS];
      events.call(0, at, send);
      events.call(1, send, receive, () => events.send(send, { peer: (rank + 1) % RANKS, bytes: 1000 }));
      events.call(2, receive, at + MS, () =>
        events.receive(at + MS, { peer: (rank + RANKS - 1) % RANKS, bytes: 1000 }),
      );
    }
  },
  'ring',
);

test('a trace past the budget is streamed, and any window of it opens and is shared @engine', async ({
  app,
  page,
  host,
  onDisk,
}) => {
  await app.openEmpty();
  await page.keyboard.press('ControlOrMeta+k');
  await page.getByRole('dialog').getByRole('combobox').fill('memory budget');
  await page.getByRole('option', { name: 'Memory budget' }).click();
  await page.getByRole('spinbutton', { name: 'GB for a trace' }).fill('0.001');
  await page.keyboard.press('Enter');

  await app.open(ring);
  await app.expectTrace(/Streamed: OTF2 · 16 ranks · 1.00 s · 48,000 spans/);
  await expect(app.notice).toContainText('past the memory budget of 1 MB');
  await expect(app.timeline.structure).toContainText('× 1.00 ms');
  await app.expectRow('solve', ['16,000', '12.8 s']);
  await expect(app.findings).toContainText('this one was streamed');

  await app.open(ring, { window: { startNs: 700 * MS, endNs: 705 * MS }, tab: 'profile' });
  await app.notice.getByRole('button', { name: 'Open this window' }).click();
  await expect(app.panel).toContainText('of the open window alone, 700');
  await app.expectRow('solve', ['80', '64.0 ms']);
  await app.timeline.expectWindow(700 * MS, 705 * MS);

  await app.button('Share').click();
  await app.button('Set a public address').click();
  await page.getByLabel('Public address of Strobe').fill(host.url);
  await app.button('Use it').click();
  const links: string[] = [];
  for (const [way, form] of [
    ['Link that carries the data', /data=/],
    ['Link to the view alone', /of=/],
  ] as const) {
    await page.getByRole('radio', { name: way }).check();
    const box = page.getByRole('textbox', { name: 'Link', exact: true });
    await expect(box).toHaveValue(form);
    links.push(await box.inputValue());
  }
  const follow = async (link: string) => {
    await page.goto('about:blank');
    await page.goto(link);
  };
  await follow(links[0]);
  await expect(app.notice).toContainText('An excerpt');
  await expect(app.timeline.structure).toContainText('× 1.00 ms');
  await app.expectRow('solve', ['80', '64.0 ms']);

  await follow(links[1]);
  await app.choose(onDisk(ring));
  await app.timeline.expectWindow(700 * MS, 705 * MS);
  await expect(app.notice.getByRole('button', { name: 'Open this window' })).toBeVisible();
});
