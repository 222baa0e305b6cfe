import { simulateTraining } from '../src/testing/training';
import { expect, test } from './support/test';

test('the GPU tab splits the time, and leads from an operator to its kernel', async ({ app, page }) => {
  await app.open(simulateTraining({ ranks: 2, steps: 4, loadNs: () => 15e6 }).files);
  await expect(page.getByRole('tab', { name: 'GPU' })).toHaveAttribute('aria-selected', 'true');
  await expect(page.getByRole('tab', { name: /Waiting|Efficiency/ })).toHaveCount(0);
  await expect(app.panel.getByRole('rowheader')).toHaveText(['Rank 0 · GPU 0', 'Rank 1 · GPU 1', 'Mean']);
  await app.plot('GPU time by iteration').click({ position: { x: 5, y: 20 } });
  await app.expectView({ scope: { kind: 'iteration', loop: 0, iteration: 0 } });

  await app.button('Operators').click();
  const launched = app.panel.getByRole('table', { name: 'Kernels of the operator' });
  await app.button('aten::gelu').click();
  await expect(launched.getByRole('rowheader')).toHaveText(['gelu_kernel']);
  // One step of six layers, on two ranks.
  await expect(launched.getByRole('cell').nth(2)).toHaveText('12');
  await expect(page).toHaveURL(/gpuRow=aten/);
  await app.select('Operator').selectOption('outermost');
  await expect(app.button('aten::linear')).toBeVisible();

  await app.findings.getByRole('button', { name: 'Show the longest gap' }).click();
  await expect(app.panel.getByRole('rowheader').first()).toContainText('DataLoader');
});

test('idle time stays in sight on a projector', async ({ app, page }) => {
  await page.setViewportSize({ width: 1024, height: 768 });
  await app.open(simulateTraining({ ranks: 2, steps: 4 }).files);
  await expect(app.panel.getByRole('columnheader', { name: 'Idle' })).toBeInViewport({ ratio: 0.99 });
});
