import { gzipSync } from 'node:zlib';
import type { Page, Response } from '@playwright/test';

export const MOST_FIRST_SCRIPT_BYTES = 250_000;

/** All the script and WebAssembly, gzipped, that the page at `url` and its workers fetch while nobody touches it. */
export async function firstScriptBytes(page: Page, url: string): Promise<number> {
  const bodies: Promise<Buffer>[] = [];
  const take = (response: Response) => {
    if (/javascript|wasm/.test(response.headers()['content-type'] ?? '')) bodies.push(response.body());
  };
  page.context().on('response', take);
  await page.goto(url);
  await page.waitForSelector('[data-state=empty] main');
  await page.waitForLoadState('networkidle');
  page.context().off('response', take);
  return (await Promise.all(bodies)).reduce((sum, body) => sum + gzipSync(body).length, 0);
}
