import path from 'node:path';
import { svelte } from '@sveltejs/vite-plugin-svelte';
import type { InlineConfig, Plugin } from 'vite';
import { PROJECT_ROOT } from './tools/packages.ts';

export const OUTPUT = path.join(PROJECT_ROOT, 'dist');

/** client-node's default way to send a request is never used, and would double the size of its generated client. */
const withoutUndici: Plugin = {
  name: 'without-undici',
  enforce: 'pre',
  resolveId: (source, importer) =>
    source === 'undici' && importer?.includes('/@kubernetes/client-node/') ? '\0unused.cjs' : null,
  load: (id) => (id === '\0unused.cjs' ? 'module.exports = {};' : null),
};

function forNode(entries: Record<string, string>, license?: { fileName: string }): InlineConfig {
  return {
    configFile: false,
    root: PROJECT_ROOT,
    logLevel: 'warn',
    plugins: [withoutUndici],
    // node-notifier finds its helper programs beside its own files, so it cannot be bundled.
    ssr: { noExternal: true, external: ['electron', 'node-notifier'] },
    build: {
      ssr: true,
      outDir: OUTPUT,
      emptyOutDir: false,
      target: 'node20',
      minify: true,
      license,
      rolldownOptions: {
        input: entries,
        output: { format: 'cjs', entryFileNames: '[name].cjs', chunkFileNames: 'chunks/[name]-[hash].cjs' },
      },
    },
  };
}

export const BUNDLES: InlineConfig[] = [
  forNode({ main: 'electron/main.ts', cli: 'electron/cli.ts' }, { fileName: 'licenses.md' }),
  // A sandboxed preload has to be one file, so it shares no chunk.
  forNode({ preload: 'electron/preload.ts' }),
  {
    configFile: false,
    root: path.join(PROJECT_ROOT, 'renderer'),
    base: './',
    logLevel: 'warn',
    plugins: [svelte({ configFile: false })],
    build: {
      outDir: path.join(OUTPUT, 'renderer'),
      emptyOutDir: false,
      modulePreload: false,
      license: { fileName: 'licenses.md' },
    },
  },
];
