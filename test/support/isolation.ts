// Loaded before every test file, so that no test, and nothing it starts, can find the real ~/.kube or a proxy.
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import fc from 'fast-check';
import { afterAll } from 'vitest';

const outer = tmpdir();
const root = mkdtempSync(path.join(outer, 'masthead-'));
const home = path.join(root, 'home');
mkdirSync(home);
for (const name of Object.keys(process.env)) {
  if (/^(KUBECONFIG|(KUBECTL_)?KUBERC|XDG_.*_HOME|(HTTPS?|NO|ALL)_PROXY|AWS_.*|FORCE_COLOR|NO_COLOR)$/i.test(name)) {
    Reflect.deleteProperty(process.env, name);
  }
}
Object.assign(process.env, { HOME: home, USERPROFILE: home, TMPDIR: root, MASTHEAD_HOME: path.join(home, 'masthead') });

fc.configureGlobal({ seed: Number(process.env.SEED ?? 1), numRuns: Number(process.env.RUNS ?? 100) });

afterAll(() => {
  process.env.TMPDIR = outer;
  rmSync(root, { recursive: true, force: true, maxRetries: 5 });
});
