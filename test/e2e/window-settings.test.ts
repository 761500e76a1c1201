import { readFileSync, writeFileSync } from 'node:fs';
import type { Page } from 'playwright-core';
import { afterAll, afterEach, beforeAll, beforeEach, expect, test } from 'vitest';
import { parse } from 'yaml';
import { liveNode } from '../support/live-objects.ts';
import { clusterRows, complaintsOf, goTo, pageText, violations } from '../support/window-page.ts';
import { startWindowFixture, type WindowFixture } from '../support/window-fixture.ts';

const BY_HAND = '# Written by hand\nintervalSeconds: 2 # quick\n';

let fixture: WindowFixture;
let page: Page;
let complaints: string[];

const fileText = () => readFileSync(fixture.app.settingsFile, 'utf8');
const saved = () => parse(fileText());
const write = (text: string) => writeFileSync(fixture.app.settingsFile, text);
const field = (label: string) => page.getByLabel(label, { exact: true });
const button = (name: string) => page.getByRole('button', { name, exact: true });

async function enter(label: string, text: string) {
  await page.getByRole('textbox', { name: label, exact: true }).fill(text);
  await page.keyboard.press('Tab');
}

async function openSettingsOf(context: string) {
  await field('Find a context').fill(context);
  await page.keyboard.press('Enter');
  await page.getByRole('heading', { name: context, exact: true }).waitFor();
}

beforeAll(async () => {
  fixture = await startWindowFixture();
  page = await fixture.app.openWindow();
  complaints = complaintsOf(page);
});
afterAll(() => fixture.stop());
beforeEach(async () => {
  write(BY_HAND);
  await fixture.app.openWindow();
  await clusterRows(page).first().waitFor();
  await expect
    .poll(async () => (await fixture.app.call('open')).preferences.settings)
    .toMatchObject({
      intervalSeconds: 2,
      kubeconfigs: [],
      contexts: expect.toSatisfy((all) => Object.keys(all).length === 0),
    });
  await page.keyboard.press('Control+,');
});
afterEach(() => expect(complaints).toEqual([]));

test('general settings go into the file, which keeps its comments', async () => {
  expect(await violations(page)).toEqual([]);
  await enter('Poll every', '45');
  await field('Notify me').click();
  await enter('Confirm a problem for', '5');
  await enter('Confirm a recovery for', '60');
  await field('More kubeconfigs').fill(fixture.standalone);
  await page.keyboard.press('Enter');
  await field('Global shortcut').click();
  await page.keyboard.press('m');
  await page.getByRole('alert').getByText('Hold Ctrl').waitFor();
  await page.keyboard.press('Control+Alt+m');

  await expect.poll(saved).toEqual({
    intervalSeconds: 45,
    notifications: { enabled: false, confirmSeconds: 5, recoverSeconds: 60 },
    kubeconfigs: [fixture.standalone],
    shortcut: 'CommandOrControl+Alt+M',
  });
  expect(fileText()).toMatch(/^# Written by hand\nintervalSeconds: 45 # quick\n/);
  await page.getByRole('option', { name: 'lab' }).waitFor();

  await button(`Remove ${fixture.standalone}`).click();
  await button('Remove the shortcut').click();
  await expect.poll(() => Object.keys(saved())).toEqual(['intervalSeconds', 'notifications']);
});

test('launch at login, the test notification and diagnostics reach the system', async () => {
  await field('Launch at login').click();
  await expect.poll(() => field('Launch at login').getAttribute('aria-checked')).toBe('true');
  await button('Send a test').click();
  await expect.poll(() => fixture.desktop.notifications.map(({ title }) => title)).toContain('Notifications work');
  await button('Copy diagnostics').click();
  await expect.poll(fixture.app.clipboard).toContain('Masthead');
});

test('every setting of a context can be made, and reset, without the file', async () => {
  await openSettingsOf('prod');
  await enter('Alias', 'Shop: "EU" #1');
  await field('Monitor').selectOption('Only the API server');
  for (const mark of ['Pinned', 'Production', 'Quiet', 'Certificates', 'Extension APIs']) await field(mark).click();
  await enter('Namespaces', 'shop, 007');
  await enter('Control plane', '3');
  await enter('System apps', 'kube-dns etcd');
  await enter('Nodes', '10.0.0.11, worker-2');
  await enter('Node groups', 'workers: 3');
  await enter('Pods', 'ingress: app in (nginx, envoy)\nshop: tier=web');
  await enter('Machine namespace', 'shoot--shop');
  await field('Machine context').selectOption('staging');

  await expect
    .poll(async () => (await fixture.app.call('open')).preferences.settings.contexts.prod)
    .toEqual({
      alias: 'Shop: "EU" #1',
      monitor: 'reachability',
      pinned: true,
      production: true,
      quiet: true,
      ignore: ['api.certificates', 'api.extensions'],
      namespaces: ['shop', '007'],
      expect: {
        controlPlane: 3,
        apps: ['kube-dns', 'etcd'],
        nodes: ['10.0.0.11', 'worker-2'],
        groups: { workers: 3 },
        pods: [
          { namespace: 'ingress', selector: 'app in (nginx, envoy)' },
          { namespace: 'shop', selector: 'tier=web' },
        ],
      },
      machines: { namespace: 'shoot--shop', context: 'staging' },
    });
  await page.getByRole('heading', { name: 'Shop: "EU" #1' }).waitFor();
  expect(await violations(page)).toEqual([]);

  await button('Reset…').click();
  await button('Reset').click();
  await expect.poll(fileText).toBe(BY_HAND);
});

test('typing is saved for its own context when the user leaves by any way', async () => {
  await openSettingsOf('prod');
  await field('Namespaces').fill('shop');
  await field('Find a context').fill('');
  await field('Alias').fill('Left by a click');
  await page.getByRole('navigation').getByText('staging').click();
  await field('Alias').fill('Left by a key');
  await page.keyboard.press('Control+,');
  await expect
    .poll(() => saved().contexts)
    .toEqual({ prod: { namespaces: ['shop'], alias: 'Left by a click' }, staging: { alias: 'Left by a key' } });
});

test('a bad value is refused beside its field, and stays there to be mended', async () => {
  await enter('Poll every', 'soon');
  expect(await page.getByRole('alert').innerText()).toBe('Not saved: this must be a whole number from 1 to 3600');
  expect(await field('Poll every').inputValue()).toBe('soon');
  expect(await violations(page)).toEqual([]);
  await field('Poll every').press('Escape');
  expect(await field('Poll every').inputValue()).toBe('2');

  await openSettingsOf('prod');
  await enter('Pods', 'shop: app in (web');
  expect(await page.getByRole('alert').innerText()).toContain('the selector in entry 1 is not a label selector');
  expect(fileText()).toBe(BY_HAND);
});

test('edits by hand appear at once, except in the field that is being typed in', async () => {
  await field('Confirm a problem for').fill('77');
  write('intervalSeconds: 9\nnotifications: { confirmSeconds: 3 }\n');
  await expect.poll(() => field('Poll every').inputValue()).toBe('9');
  expect(await field('Confirm a problem for').inputValue()).toBe('77');
  await page.keyboard.press('Enter');
  await expect.poll(saved).toEqual({ intervalSeconds: 9, notifications: { confirmSeconds: 77 } });
});

test('an invalid file is shown with its line, and nothing can be saved over it', async () => {
  write(`${BY_HAND}notifications:\n  enabled: maybe\n`);
  await expect.poll(() => pageText(page)).toContain('line 4: notifications.enabled must be true or false');
  expect(await field('Poll every').isDisabled()).toBe(true);
  expect(await field('Poll every').inputValue()).toBe('2');
  expect(await violations(page)).toEqual([]);
  write(BY_HAND);
  await expect.poll(() => field('Poll every').isEnabled()).toBe(true);
});

test('"expect what is there now" records names and sizes only if ticked, and they are then enforced', async () => {
  const expected = () => saved().contexts?.prod.expect;
  await openSettingsOf('prod');
  await button('Record…').click();
  await page.getByRole('dialog').getByText('etcd and kube-dns').waitFor();
  expect(await violations(page)).toEqual([]);
  await button('Expect these').click();
  await expect.poll(expected).toEqual({ controlPlane: 1, apps: ['etcd', 'kube-dns'] });

  await button('Record…').click();
  await page.getByRole('checkbox', { name: 'Node names' }).check();
  await page.getByRole('checkbox', { name: 'Group sizes' }).check();
  await button('Expect these').click();
  await expect.poll(expected).toMatchObject({ nodes: ['cp-1', 'worker-1', 'worker-2'], groups: { workers: 2 } });
  await expect.poll(() => page.getByRole('textbox', { name: 'Node groups' }).inputValue()).toBe('workers: 2');

  await fixture.plane.remove(liveNode('worker-2'));
  await goTo(page, 'prod');
  await expect
    .poll(() => page.getByRole('region', { name: 'Expected nodes' }).textContent())
    .toMatch(/Degraded.*worker-2/s);
});

test('closing the window saves what was being typed', async () => {
  await field('Poll every').fill('12');
  await fixture.desktop.run('xdotool', 'search', '--onlyvisible', '--name', '^Masthead$', 'windowactivate', '--sync');
  await fixture.desktop.run('xdotool', 'key', 'alt+F4');
  await expect.poll(() => saved().intervalSeconds).toBe(12);
});
