/** `npm test`, or `npm test -- lint unit` for some of the steps. */
import { execaSync } from 'execa';
import { ensureDesktop } from './tools/desktop.ts';
import { electronRuntime } from './tools/electron.ts';
import { KUBERNETES_PROGRAMS, kubernetesProgram, oldApiServer } from './tools/kubernetes.ts';
import { liveClusterTools } from './tools/live-cluster.ts';
import { ensureDebianPackages, MissingTool } from './tools/packages.ts';
import { actionlint } from './tools/packaging.ts';

interface Step {
  command: string;
  env?: Record<string, string>;
  needs?: (() => unknown)[];
}

const kubernetes = (): string[] => KUBERNETES_PROGRAMS.map(kubernetesProgram);
const shells = (): void => ensureDebianPackages(['openssl', 'zsh', 'fish', 'bsdutils'], 'fish');
const suite = (name: string): string => `vitest run --config build/vitest.config.ts --project ${name}`;

const STEPS: Record<string, Step> = {
  lint: { command: 'eslint --config build/eslint.config.js --max-warnings 0 .' },
  format: { command: 'prettier --check --log-level warn .' },
  types: { command: 'tsc && svelte-check --tsconfig tsconfig.json --fail-on-warnings' },
  imports: { command: 'depcruise --config build/import-rules.js electron renderer shared' },
  unused: { command: 'knip --config build/knip.json' },
  build: { command: 'tsx build/build.ts' },
  unit: { command: suite('unit') },
  integration: { command: suite('integration'), needs: [kubernetes, oldApiServer, shells, electronRuntime] },
  drills: { command: suite('drills'), needs: [liveClusterTools] },
  e2e: { command: suite('e2e'), needs: [kubernetes, ensureDesktop, electronRuntime] },
  package: {
    command: `tsx build/package.ts tar.gz && ${suite('package')}`,
    env: { ELECTRON_BUILDER_COMPRESSION_LEVEL: '1' },
    needs: [kubernetes, ensureDesktop, electronRuntime, actionlint, () => ensureDebianPackages(['git', 'zip'], 'zip')],
  },
};

function run({ command, env, needs = [] }: Step): { failed: boolean; outcome: string } {
  try {
    for (const need of needs) need();
  } catch (error) {
    if (!(error instanceof MissingTool)) throw error;
    return { failed: process.env.CI === 'true', outcome: `NOT RUN. To run it, ${error.message}` };
  }
  const { failed } = execaSync(command, { env, shell: true, preferLocal: true, stdio: 'inherit', reject: false });
  return { failed, outcome: failed ? 'FAILED' : 'passed' };
}

const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(STEPS);
const results = chosen.map((name) => {
  const step = STEPS[name];
  if (!step) throw new Error(`There is no step "${name}". The steps are: ${Object.keys(STEPS).join(', ')}`);
  console.log(`\n== ${name}`);
  return { name, ...run(step) };
});

console.log(`\n${results.map(({ name, outcome }) => `${name.padEnd(12)} ${outcome}`).join('\n')}`);
process.exitCode = results.some(({ failed }) => failed) ? 1 : 0;
