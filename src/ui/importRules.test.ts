/** A pattern in `biome.json` that matches nothing would pass unnoticed, so every layer tries to import every other. */
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';

const BELOW_ENGINE = ['model', 'io', 'formats', 'slicer', 'analysis', 'writers'];

const MAY_IMPORT = {
  model: [],
  io: [],
  formats: ['model', 'io'],
  slicer: ['model'],
  analysis: ['model'],
  writers: ['model', 'io'],
  engine: [...BELOW_ENGINE, 'comlink'],
  share: ['model'],
  ui: ['model', 'share', 'engine/api', 'engine/host/browser/index', 'react'],
  cli: ['model', 'share', 'engine/api', 'engine/host/node/index', 'node:fs'],
};

const LAYERS = Object.keys(MAY_IMPORT);
const ENTRANCES = ['engine/api', 'engine/host/browser/index', 'engine/host/node/index'];
const PACKAGES = ['react', 'comlink', 'node:fs'];

/** From the top of a layer and from two folders down. */
const attempts = LAYERS.flatMap((layer) =>
  [...LAYERS, ...ENTRANCES, ...PACKAGES]
    .filter((target) => target.split('/')[0] !== layer)
    .flatMap((target, i) =>
      ['', 'deep/er/'].map((folder) => {
        const path = `${folder ? '../../../' : '../'}${target}${LAYERS.includes(target) ? '/thing' : ''}`;
        return {
          layer,
          target,
          file: `src/${layer}/${folder}try${i}.ts`,
          from: PACKAGES.includes(target) ? target : path,
        };
      }),
    ),
);

function refusedFiles() {
  const root = mkdtempSync(join(tmpdir(), 'strobe-rules-'));
  try {
    const rules = JSON.parse(readFileSync(new URL('../../biome.json', import.meta.url), 'utf8'));
    writeFileSync(join(root, 'biome.json'), JSON.stringify({ ...rules, vcs: { enabled: false } }));
    for (const { file, from } of attempts) {
      mkdirSync(dirname(join(root, file)), { recursive: true });
      writeFileSync(join(root, file), `import { thing } from '${from}';\n\nexport const copy = thing;\n`);
    }
    const biome = createRequire(import.meta.url).resolve('@biomejs/biome/bin/biome');
    const parameters = [biome, 'lint', '--reporter=github', '--max-diagnostics=none', 'src'];
    const { stdout } = spawnSync(process.execPath, parameters, { cwd: root, encoding: 'utf8' });
    const errors = stdout.matchAll(/^::error title=\S*(?:noRestrictedImports|noNodejsModules),file=\S*?(src\/[^,]+)/gm);
    return new Set(Array.from(errors, ([, file]) => file));
  } finally {
    rmSync(root, { recursive: true });
  }
}

const refused = refusedFiles();

test.each(LAYERS)('%s may import what the architecture gives it, and nothing else', (layer) => {
  const wrong = attempts
    .filter((attempt) => attempt.layer === layer)
    .filter(({ target, file }) => refused.has(file) === MAY_IMPORT[layer].includes(target))
    .map(({ from, file }) => `${from} is ${refused.has(file) ? 'refused' : 'allowed'}`);
  expect(wrong).toEqual([]);
});
