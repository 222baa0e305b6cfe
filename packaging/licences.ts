/** The licences of the libraries that a build bundles, as one file beside it. Vite's own list leaves out workers. */
import license, { type Dependency } from 'rollup-plugin-license';
import type { Plugin } from 'vite';

const notices = new Map<string, string>();

function note(libraries: Dependency[]): void {
  for (const { name, version, license, licenseText, noticeText } of libraries) {
    const parts = [`${name} ${version} (${license})`, licenseText, noticeText];
    notices.set(`${name} ${version}`, parts.flatMap((part) => part?.trim() ?? []).join('\n\n'));
  }
}

/** For each bundle. Those of workers are made before the one that starts them. */
export const noteLicences = (): Plugin => license({ thirdParty: { multipleVersions: true, output: note } }) as Plugin;

export const writeLicences = (): Plugin[] => [
  noteLicences(),
  {
    name: 'write-licences',
    generateBundle() {
      const source = [...notices.values()].sort().join(`\n\n${'-'.repeat(80)}\n\n`);
      this.emitFile({ type: 'asset', fileName: 'licences.txt', source: `${source}\n` });
    },
  },
];
