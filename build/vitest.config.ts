import { defineConfig, type TestProjectInlineConfiguration } from 'vitest/config';
import { PROJECT_ROOT } from './tools/packages.ts';

function suite(name: string, timeoutMs: number, maxWorkers: number): TestProjectInlineConfiguration {
  return {
    test: {
      name,
      root: PROJECT_ROOT,
      include: [`test/${name}/**/*.test.ts`],
      setupFiles: ['test/support/isolation.ts'],
      testTimeout: timeoutMs,
      hookTimeout: timeoutMs,
      expect: { requireAssertions: true, poll: { timeout: timeoutMs / 4, interval: 100 } },
      maxWorkers,
      sequence: { groupOrder: maxWorkers },
    },
  };
}

export default defineConfig({
  root: PROJECT_ROOT,
  test: {
    projects: [
      suite('unit', 60_000, 2),
      // These mostly wait on timers.
      suite('integration', 180_000, 3),
      // These wait on real kubelets.
      suite('drills', 900_000, 1),
      suite('e2e', 180_000, 1),
      suite('package', 400_000, 1),
    ],
  },
});
