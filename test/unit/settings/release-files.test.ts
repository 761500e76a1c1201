// The fixtures were written by the code of release 0.1.0.
import { cpSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { Consents, digest } from '../../../electron/kube/auth/consents.ts';
import { pluginKey } from '../../../electron/kube/auth/exec-plugin.ts';
import { readCluster, readUser } from '../../../electron/kubeconfig/entries.ts';
import { contextToGoBackTo } from '../../../electron/kubeconfig/last-switch.ts';
import { SettingsStore } from '../../../electron/settings/store.ts';
import { claimFirstRun } from '../../../electron/system/first-run.ts';
import { mastheadPaths } from '../../../electron/system/paths.ts';
import { DEFAULT_CONTEXT_SETTINGS } from '../../../shared/settings.ts';
import { folderWith } from '../../support/files.ts';

const report = (problem: string) => expect.fail(problem);

beforeEach(() => {
  process.env.MASTHEAD_HOME = folderWith();
  cpSync(path.join(import.meta.dirname, '../../fixtures/release-0.1.0'), mastheadPaths().data, { recursive: true });
});

test('the settings of release 0.1.0 open whole, and an edit changes only its own line', async () => {
  const store = await SettingsStore.open(mastheadPaths().settings);
  expect(store.problem).toBeUndefined();
  expect(store.settings).toEqual({
    kubeconfigs: ['~/.kube/configs'],
    intervalSeconds: 60,
    shortcut: 'CommandOrControl+Shift+K',
    notifications: { enabled: false, confirmSeconds: 20, recoverSeconds: 45 },
    contexts: {
      prod: {
        ...DEFAULT_CONTEXT_SETTINGS,
        alias: 'Zürich: 1.10',
        pinned: true,
        production: true,
        ignore: ['api.extensions'],
        namespaces: ['shop', '007'],
        machines: { context: 'seed', namespace: 'shoot--shop--prod' },
        expect: {
          nodes: ['a', '10.0.0.2'],
          controlPlane: 3,
          groups: { workers: 3 },
          apps: ['kube-dns'],
          pods: [{ namespace: 'ingress', selector: 'app in (nginx)' }],
        },
      },
      'prod-us': { ...DEFAULT_CONTEXT_SETTINGS, production: true },
      'arn:aws:eks:eu-west-1:1:cluster/lab': { ...DEFAULT_CONTEXT_SETTINGS, monitor: 'off' },
      '/home/me/.kube/configs/edge#default': { ...DEFAULT_CONTEXT_SETTINGS, monitor: 'reachability', quiet: true },
    },
  });
  const before = readFileSync(store.file, 'utf8');
  await store.edit([{ path: ['intervalSeconds'], value: 15 }]);
  expect(readFileSync(store.file, 'utf8')).toBe(before.replace('intervalSeconds: 60', 'intervalSeconds: 15'));
});

test('the consents of release 0.1.0 still cover their plugin and their token file', () => {
  const server = 'https://127.0.0.1:6443';
  const exec = {
    apiVersion: 'client.authentication.k8s.io/v1',
    command: 'kubectl',
    args: ['oidc-login', 'get-token'],
    provideClusterInfo: true,
  };
  const consents = new Consents(report);
  expect(consents.has(pluginKey(readUser({ exec }, '/').plugin!, readCluster({ server }, '/')), server)).toBe(true);
  expect(consents.has(digest('/run/token'), 'https://127.0.0.1:7443')).toBe(true);
  expect(consents.has(digest('/run/token'), server)).toBe(false);
});

test('the last switch and the first run of release 0.1.0 are remembered', () => {
  expect([contextToGoBackTo('prod-us', report), contextToGoBackTo('lab', report)]).toEqual(['prod', 'prod-us']);
  expect(claimFirstRun(mastheadPaths().data, report)).toBe(false);
});
