import { expect, onTestFinished } from 'vitest';
import { startLiveFleet } from '../../electron/fleet/live-fleet.ts';
import type { Scope } from '../../electron/fleet/monitor-registry.ts';
import { parseSettings } from '../../electron/settings/text.ts';
import type { CheckId } from '../../shared/health.ts';
import { masthead } from './cli.ts';
import { writeKubeconfig, type Access } from './kubeconfig.ts';

export const settingsFrom = (settings: object) =>
  parseSettings(JSON.stringify({ intervalSeconds: 1, ...settings }), 'test');

/** The app's engine in this process, closed when the test ends. */
export function runFleet(
  contexts: Record<string, Access> | string,
  { settings = {}, scope = {} as Scope, env = {}, lastKnown = undefined } = {},
) {
  const kubeconfig = typeof contexts === 'string' ? contexts : writeKubeconfig(contexts);
  const reported: string[] = [];
  const fleet = startLiveFleet({
    settings: settingsFrom(settings),
    environment: Promise.resolve({ ...process.env, KUBECONFIG: kubeconfig, ...env }),
    report: (problem) => reported.push(problem),
    scope,
    lastKnown,
  });
  onTestFinished(() => {
    fleet.close();
    expect(reported).toEqual([]);
  });
  const cluster = (id?: string) => fleet.state().clusters.find(({ context }) => id === undefined || context === id)!;
  return {
    fleet,
    kubeconfig,
    cluster,
    check: (check: CheckId, id?: string) => cluster(id)?.checks.find((found) => found.id === check),
    /** Waits until the cluster's state holds these values. */
    async becomes(expected: object, id?: string, timeout = 25_000) {
      try {
        await expect.poll(() => cluster(id), { timeout }).toMatchObject(expected);
      } catch (cause) {
        const { status, connection, checks = [] } = cluster(id) ?? {};
        const open = checks.filter((check) => !['healthy', 'skipped'].includes(check.status)).slice(0, 3);
        throw new Error(`Wanted ${JSON.stringify(expected)}, but it is ${JSON.stringify([status, connection, open])}`, {
          cause,
        });
      }
    },
  };
}

export const WELL = { status: 'healthy', partial: false };

/** `masthead check -o json` on one context. */
export async function checkOnce(access: Access, words: string[] = [], options = {}) {
  const run = await masthead(
    ['check', '-o', 'json', '--kubeconfig', writeKubeconfig({ one: access }), ...words],
    options,
  );
  if (!run.stdout) throw new Error(`exit ${run.exitCode}: ${run.stderr}`);
  return { ...JSON.parse(run.stdout).clusters[0], exitCode: run.exitCode, output: run.stdout + run.stderr };
}
