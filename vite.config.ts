import { chmodSync } from 'node:fs';
import { resolve } from 'node:path';
import react from '@vitejs/plugin-react';
import { type Plugin, runnerImport, type UserConfig } from 'vite';
import { viteSingleFile } from 'vite-plugin-singlefile';
import { defineConfig } from 'vitest/config';
import { noteLicences, writeLicences } from './packaging/licences.ts';
import { ISOLATION_HEADERS } from './src/share/isolation.ts';
import { SAMPLE_STORIES_FILE } from './src/share/sampleStories.ts';
import { markApp, VIEWER_FILE } from './src/share/viewerFile.ts';

const sampleStories: Plugin = {
  name: 'sample-stories',
  async generateBundle() {
    const { module } = await runnerImport<{ stories: object }>('./src/ui/gallery/allStories.ts');
    const source = JSON.stringify(module.stories);
    this.emitFile({ type: 'asset', fileName: SAMPLE_STORIES_FILE, source });
  },
};

/** The package has this build for browsers, but its list of exports does not lead to it. */
const BLOCKING_DUCKDB = resolve('node_modules/@duckdb/duckdb-wasm/dist/duckdb-browser-blocking.mjs');

/** `dist/`: every URL in it is relative, so it works under any path. */
const app: UserConfig = {
  base: './',
  // $STROBE_PUBLIC_URL is the address that links are made with.
  envPrefix: 'STROBE_PUBLIC_',
  plugins: [react(), sampleStories, writeLicences()],
  resolve: { alias: { '@duckdb/duckdb-wasm/blocking': BLOCKING_DUCKDB } },
  server: { headers: ISOLATION_HEADERS },
  // Left to find the worker's libraries as they are first used, the dev server would reload the page under a drop.
  optimizeDeps: { entries: ['index.html', 'src/engine/host/browser/{worker,slicerWorker,sqlWorker}.ts'] },
  preview: { headers: ISOLATION_HEADERS },
  // One classic script, because a page opened from disk can start no other kind of worker.
  worker: { format: 'iife', plugins: () => [noteLicences()] },
  build: { chunkSizeWarningLimit: 1000 },
};

/** `dist/strobe-viewer.html`: the app as one file that runs from disk. */
const viewer: UserConfig = {
  ...app,
  publicDir: false,
  resolve: {
    alias: [
      { find: /^\.\/(slicer|sql)Worker\?worker$/, replacement: './leftOut' },
      { find: /^(.*)\?worker$/, replacement: '$1?worker&inline' },
    ],
  },
  plugins: [
    react(),
    viteSingleFile(),
    {
      name: 'name-viewer',
      enforce: 'post',
      transformIndexHtml: { order: 'post', handler: markApp },
      generateBundle(_, bundle) {
        bundle['index.html'].fileName = VIEWER_FILE;
      },
    },
  ],
  build: { emptyOutDir: false },
};

/** `dist-cli/`: bundled with its libraries, since finding and loading them one by one would double the start-up. */
const cli: UserConfig = {
  publicDir: false,
  ssr: { noExternal: true, external: ['open', 'send'] },
  plugins: [writeLicences(), { name: 'make-executable', closeBundle: () => chmodSync('dist-cli/strobe.js', 0o755) }],
  build: {
    ssr: true,
    target: 'node20',
    outDir: 'dist-cli',
    minify: true,
    rolldownOptions: {
      optimization: { inlineConst: { mode: 'all', pass: 2 } },
      // The tables that the API hands out must be of the Arrow that its caller imports.
      external: (id, importer) => id === 'apache-arrow' && importer?.endsWith('/src/api/index.ts'),
      input: {
        strobe: 'src/cli/strobe.ts',
        api: 'src/api/index.ts',
        worker: 'src/engine/host/node/worker.ts',
        slicer: 'src/engine/host/node/slicerWorker.ts',
      },
      output: {
        topLevelVar: false,
        chunkFileNames: '[name]-[hash].js',
        postBanner: ({ name }) => (name === 'strobe' ? '#!/usr/bin/env node' : ''),
      },
    },
  },
};

export default defineConfig(({ mode }) => ({
  ...({ viewer, cli, test: { ...app, resolve: {} } }[mode] ?? app),
  test: { include: ['{src,bench}/**/*.test.ts'], testTimeout: 60_000 },
}));
