/** Gets a browser for the tests, unless the machine has one. */
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { chromium } from '@playwright/test';
import which from 'which';
import { findBrowser } from './browser';

function succeeds(...[program, ...parameters]: string[]): boolean {
  console.log(`$ ${[program, ...parameters].join(' ')}`);
  return spawnSync(program, parameters, { stdio: 'inherit' }).status === 0;
}

function installWithApt(): boolean {
  if (!which.sync('apt-get', { nothrow: true })) return false;
  const asRoot = process.getuid?.() === 0 ? [] : ['sudo', '--non-interactive'];
  const apt = (...parameters: string[]) =>
    succeeds(...asRoot, 'env', 'DEBIAN_FRONTEND=noninteractive', 'apt-get', '-q', ...parameters);
  // One unreachable source fails the update, and the package may be there all the same.
  apt('update');
  return apt('install', '--yes', '--no-install-recommends', 'chromium') && findBrowser() !== undefined;
}

const download = (): boolean =>
  succeeds(process.execPath, createRequire(import.meta.url).resolve('@playwright/test/cli'), 'install', 'chromium');

if (!(findBrowser() || existsSync(chromium.executablePath()) || installWithApt() || download())) {
  console.error('No browser could be installed. Put Chromium or Chrome on PATH, or name one in STROBE_BROWSER.');
  process.exitCode = 1;
}
