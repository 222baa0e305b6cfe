import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { get } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { readExtent } from '../engine/host/browser/readExtent';
import { findFiles } from '../engine/host/node/findFiles';
import { ISOLATION_HEADERS } from '../share/isolation';
import { serveApp } from './server';

const NAMES = ['plain.prv', 'a b+c#1?.prv', '100%25 résumé.prv', '.hidden', 'a..b', 'back\\slash.html'];

const folder = mkdtempSync(join(tmpdir(), 'strobe-'));
for (const name of ['app', 'traces']) mkdirSync(join(folder, name));
writeFileSync(join(folder, 'app/index.html'), 'the app');
writeFileSync(join(folder, 'app/sql.wasm'), '');
writeFileSync(join(folder, 'private.txt'), 'not given');
for (const name of NAMES) writeFileSync(join(folder, 'traces', name), `content of ${name}`);

const files = findFiles(NAMES.map((name) => join(folder, 'traces', name)));
const { url, server } = await serveApp(join(folder, 'app'), files, 0);
const { port, pathname: prefix } = new URL(url);

afterAll(() => {
  server.close();
  rmSync(folder, { recursive: true });
});

/** Unlike `fetch`, it sends the path and the Host as they are given. */
const request = (path, headers = {}) =>
  new Promise((resolve, reject) => {
    get({ host: '127.0.0.1', port, path, headers, agent: false }, async (response) =>
      resolve({ status: response.statusCode, headers: response.headers, body: await text(response) }),
    ).on('error', reject);
  });

test('the app is served on loopback, isolated, at an address that names the files', async () => {
  expect(server.address().address).toBe('127.0.0.1');
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/[\w-]{22}\/\?files=files\.json$/);
  const { body, headers } = await request(`${prefix}?files=files.json`);
  expect(body).toBe('the app');
  for (const [name, value] of Object.entries(ISOLATION_HEADERS)) expect(headers[name.toLowerCase()]).toBe(value);
});

test('every file is served as bytes, whatever its name', async () => {
  const list = JSON.parse((await request(`${prefix}files.json`)).body);
  expect(list.map(({ path }) => path.split('/').at(-1))).toEqual(NAMES);
  for (const [i, file] of list.entries()) {
    expect(await request(prefix + file.url)).toMatchObject({
      body: `content of ${NAMES[i]}`,
      headers: { 'content-type': 'application/octet-stream', 'content-length': String(file.size) },
    });
  }
});

test('a range of a file can be asked for', async () => {
  expect(await request(`${prefix}files/0`, { range: 'bytes=8-9' })).toMatchObject({ status: 206, body: 'of' });
  expect(await request(`${prefix}files/0`, { range: 'bytes=99-' })).toMatchObject({ status: 416 });
});

test('nothing is served without the token, or to a page of another host', async () => {
  for (const path of ['/', '/files/0', '/files.json', `/${'x'.repeat(22)}/files/0`]) {
    expect(await request(path)).toMatchObject({ status: 404, body: expect.stringContaining('whole address') });
  }
  for (const host of ['other.example', `localhost.other.example:${port}`]) {
    expect(await request(`${prefix}files/0`, { host })).toMatchObject({
      status: 403,
      body: expect.stringContaining('only at'),
    });
  }
  expect(await request(`${prefix}files/0`, { host: 'localhost:8080' })).toMatchObject({ status: 200 });
});

test.each(['../private.txt', '%2e%2e/private.txt', 'files/99', '%'])(
  '%s is neither the app nor a given file',
  async (path) => {
    expect((await request(prefix + path)).status).toBeOneOf([400, 403, 404]);
  },
);

test('WebAssembly has the type that lets it compile as it arrives', async () => {
  expect((await request(`${prefix}sql.wasm`)).headers['content-type']).toBe('application/wasm');
});

test('a file that has changed is refused by name, until the list is read again', async () => {
  const path = join(folder, 'growing.prv');
  writeFileSync(path, 'first');
  const served = await serveApp(join(folder, 'app'), findFiles([path]), 0);
  onTestFinished(() => void served.server.close());
  const listed = async () => (await (await fetch(new URL('files.json', served.url))).json())[0];
  const read = async ({ url, size }) =>
    Buffer.from(await readExtent({ file: new URL(url, served.url).href, offset: 0, size })).toString();
  const before = await listed();
  expect(await read(before)).toBe('first');
  writeFileSync(path, 'second');
  await expect(read(before)).rejects.toThrow('growing.prv changed while it was being read.');
  expect(await read(await listed())).toBe('second');
  rmSync(path);
  await expect(read(await listed())).rejects.toThrow('growing.prv has been moved or removed');
  served.server.close().closeAllConnections();
  await expect(read(before)).rejects.toThrow('the server or its tunnel has stopped');
});

test('a port that is in use is named', async () => {
  await expect(serveApp(folder, [], Number(port))).rejects.toThrow(`Port ${port} is in use`);
});

test('the page is told its public address, as text', async () => {
  mkdirSync(join(folder, 'told'));
  writeFileSync(join(folder, 'told/index.html'), '<head></head>');
  const told = await serveApp(join(folder, 'told'), [], 0, 'https://example.org/a&lt;$&/');
  const page = await (await fetch(told.url)).text();
  told.server.close();
  expect(page).toBe('<head><meta name="strobe-public-url" content="https://example.org/a&#38;lt;$&#38;/"></head>');
});
