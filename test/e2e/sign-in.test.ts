import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { launchApp, type App } from '../support/app.ts';
import { startControlPlane, type ControlPlane } from '../support/control-plane.ts';
import { startDesktop, type Desktop } from '../support/desktop.ts';
import { folderWith } from '../support/files.ts';
import { writeKubeconfig } from '../support/kubeconfig.ts';
import { liveNode } from '../support/live-objects.ts';

const API_VERSION = 'client.authentication.k8s.io/v1';
const CREDENTIAL = { apiVersion: API_VERSION, kind: 'ExecCredential', status: { token: 'admin-token' } };
const PLUGIN = `cd "$(dirname "$0")"
echo 'Enter the code ABCD-1234' >&2
until [ -s answer ]; do sleep 0.1; done
[ "$(cat answer)" = yes ] || { rm answer; echo 'The request was denied' >&2; exit 1; }
echo '${JSON.stringify(CREDENTIAL)}'`;

let desktop: Desktop, plane: ControlPlane, app: App, folder: string;
const answer = (word: string) => writeFileSync(path.join(folder, 'answer'), word);

beforeAll(async () => {
  [desktop, plane] = await Promise.all([startDesktop(), startControlPlane()]);
  await plane.create(liveNode('worker'));
  folder = folderWith({ 'login.sh': PLUGIN });
  const args = [path.join(folder, 'login.sh')];
  const exec = { apiVersion: API_VERSION, interactiveMode: 'Never', command: 'sh', args };
  const guarded = { ...plane.access(), user: { exec } };
  app = await launchApp(desktop, { kubeconfig: writeKubeconfig({ open: plane.access(), a: guarded, b: guarded }) });
});

afterAll(async () => {
  await app?.stop();
  await Promise.all([desktop?.stop(), plane?.stop()]);
});

test('after "Connect" in the menu, a notification leads to the device code, though its contexts are unused', async () => {
  await app.closeWindow();
  await app.tray.click('2 clusters need', 'Connect');
  await expect
    .poll(() => app.tray.labels('A sign-in is waiting'))
    .toContain('Waiting for sh: Enter the code ABCD-1234');
  await expect.poll(() => desktop.notifications.map(({ title }) => title)).toEqual(['A sign-in is waiting for you']);
  await desktop.clickNotification();
  await (await app.window()).getByText('ABCD-1234').waitFor();
});

test('the fleet says why a sign-in failed, and "Connect" there tries again', async () => {
  const window = await app.window();
  answer('no');
  await window.getByText('The request was denied').waitFor();
  await window.getByRole('button', { name: 'Connect' }).click();
  await window.getByRole('status').getByText('Waiting for sh').waitFor();
  answer('yes');
  await window.getByRole('heading', { name: 'All 3 clusters are healthy' }).waitFor();
  expect(await window.getByText('ABCD-1234').count()).toBe(0);
  expect(desktop.notifications).toHaveLength(1);
});
