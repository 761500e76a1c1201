import { readFileSync, writeFileSync } from 'node:fs';
import type { Page } from 'playwright-core';
import { afterAll, afterEach, beforeAll, beforeEach, expect, test } from 'vitest';
import { parse } from 'yaml';
import { folderWith } from '../support/files.ts';
import { writeKubeconfig } from '../support/kubeconfig.ts';
import { liveNode } from '../support/live-objects.ts';
import { clusterRows, doubleClick, focused, pageErrors, goTo, pageText, violations } from '../support/window-page.ts';
import { startWindowFixture, type WindowFixture } from '../support/window-fixture.ts';

const BY_HAND = '# Written by hand\nintervalSeconds: 2 # quick\n';

let fixture: WindowFixture;
let page: Page;
let errors: string[];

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
});
afterAll(() => fixture.stop());
beforeEach(async () => {
  write(BY_HAND);
  page = await fixture.app.openWindow();
  errors = pageErrors(page);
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
afterEach(() => expect(errors).toEqual([]));

test('general settings go into the file, which keeps its comments', async () => {
  expect(await violations(page)).toEqual([]);
  await enter('Poll every', '45');
  await field('Notify me').click();
  await enter('Notify of a problem after', '5');
  await enter('Notify of a recovery after', '60');
  await field('More kubeconfigs').fill(fixture.standalone);
  await page.keyboard.press('Enter');
  await field('Global shortcut').click();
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

test('the recorder refuses keys that other programs need', async () => {
  await field('Global shortcut').click();
  for (const [keys, shown] of [
    ['Control+c', 'Ctrl+C'],
    ['k', 'K'],
  ]) {
    await page.keyboard.press(keys);
    await expect.poll(() => pageText(page)).toContain(`${shown} cannot be the global shortcut`);
  }
  expect(fileText()).toBe(BY_HAND);
});

test.each([
  ['Ctrl+C', 'Ctrl+C'],
  ['K', 'K'],
  ['Strg+K', 'K'],
])('the shortcut %s in the file is not registered, and the window says why', async (shortcut, keys) => {
  write(`intervalSeconds: 7\nshortcut: ${shortcut}\n`);
  await expect.poll(() => field('Poll every').inputValue()).toBe('7');
  expect(
    await fixture.app.electron.evaluate(({ globalShortcut }, given) => globalShortcut.isRegistered(given), keys),
  ).toBe(false);
  expect(await page.getByRole('alert').innerText()).toContain(shortcut);
  await page.keyboard.press('Escape');
  await page
    .getByRole('status')
    .getByText(/cannot be the global shortcut|is not a shortcut/)
    .waitFor();
});

test('each added kubeconfig shows its contexts, or why it has none', async () => {
  write(`kubeconfigs: [${fixture.standalone}, ~/missing, ${folderWith()}]\n`);
  await expect
    .poll(() => page.locator('.entry').allInnerTexts())
    .toEqual([
      expect.stringContaining('1 context'),
      expect.stringMatching(/~\/missing.*no such file/s),
      expect.stringContaining('no contexts'),
    ]);
  expect(await violations(page)).toEqual([]);
});

test('a double click on Remove removes one kubeconfig, and leaves the focus in the field', async () => {
  const files = ['a', 'b', 'c', 'd'].map((name) => writeKubeconfig({ [`added-${name}`]: fixture.plane.access() }));
  const remove = (index: number) => button(`Remove ${files[index]}`);
  write(`kubeconfigs: [${files.join(', ')}]\n`);
  await page.getByRole('option', { name: 'added-d' }).waitFor();
  await doubleClick(remove(0), () => page.getByRole('option', { name: 'added-a' }).waitFor({ state: 'detached' }));
  // Edits take turns, so this one ends after any that the second click began.
  await fixture.app.call('editSettings', { edits: [] });
  expect(saved().kubeconfigs).toEqual(files.slice(1));
  expect(await focused(page)).toBe('More kubeconfigs');

  await remove(2)
    .or(remove(3))
    .evaluateAll((both: HTMLElement[]) => both.forEach((each) => each.click()));
  await expect.poll(() => saved().kubeconfigs).toEqual([files[1]]);
});

test('the footer shows that notifications are off, and turns them on', async () => {
  await field('Notify me').click();
  await expect.poll(() => page.locator('footer').innerText()).toContain('Notifications off');
  await page.getByRole('button', { name: 'Notifications off' }).click();
  await expect.poll(() => field('Notify me').getAttribute('aria-checked')).toBe('true');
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

test('a bad value is refused beside its field, and stays there to be fixed', async () => {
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

test('an error toast goes when its cause is corrected', async () => {
  const toast = () => page.locator('footer').getByRole('status').innerText();
  await field('Poll every').fill('soon');
  await page.keyboard.press('Control+k');
  await page.keyboard.type('all clusters');
  await page.keyboard.press('Enter');
  await expect.poll(toast).toContain('Poll every');
  await page.keyboard.press('Control+,');
  await enter('Poll every', '5');
  await expect.poll(toast).toBe('');

  write('intervalSeconds: [\n');
  await expect.poll(() => field('Poll every').isDisabled()).toBe(true);
  await goTo(page, 'prod');
  await page.keyboard.press('Control+p');
  await expect.poll(toast).toContain('Not saved');
  write(BY_HAND);
  await expect.poll(toast).toBe('');
});

test('a count in words is refused, and names that match no node are saved only on request', async () => {
  await openSettingsOf('prod');
  await enter('Control plane', '3 nodes');
  await expect.poll(() => pageText(page)).toContain('For a count, enter only digits');
  await enter('Control plane', 'drei');
  await expect.poll(() => pageText(page)).toContain('no node named “drei”');
  expect(await violations(page)).toEqual([]);
  expect(fileText()).toBe(BY_HAND);
  await button('Save anyway').click();
  await expect.poll(() => saved().contexts?.prod.expect).toEqual({ controlPlane: ['drei'] });
  expect(await focused(page)).toBe('Control plane');
});

test('edits by hand appear at once, except in the field that is being typed in', async () => {
  await field('Notify of a problem after').fill('77');
  write('intervalSeconds: 9\nnotifications: { confirmSeconds: 3 }\n');
  await expect.poll(() => field('Poll every').inputValue()).toBe('9');
  expect(await field('Notify of a problem after').inputValue()).toBe('77');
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

test('"expect what is there now" keeps what was typed by hand, unless told to replace it', async () => {
  const expected = () => saved().contexts.prod.expect;
  write('contexts: { prod: { expect: { controlPlane: [cp-1], apps: [mine], groups: { gpu: 1 } } } }\n');
  await openSettingsOf('prod');
  await expect.poll(() => page.getByRole('textbox', { name: 'System apps' }).inputValue()).toBe('mine');
  await button('Record…').click();
  await button('Expect these').click();
  await expect
    .poll(expected)
    .toEqual({ controlPlane: ['cp-1'], apps: ['mine', 'etcd', 'kube-dns'], groups: { gpu: 1, workers: 2 } });

  await button('Record…').click();
  await page.getByRole('checkbox', { name: /replace.*cp-1.*mine.*gpu: 1/ }).check();
  expect(await violations(page)).toEqual([]);
  await button('Expect these').click();
  await expect.poll(expected).toEqual({ controlPlane: 1, apps: ['etcd', 'kube-dns'], groups: { workers: 2 } });
});

test('"expect what is there now" records what it lists, remembers its ticks, and is then enforced', async () => {
  const expected = () => saved().contexts?.prod.expect;
  await openSettingsOf('prod');
  await button('Record…').click();
  await page.getByRole('dialog').getByText('etcd and kube-dns').waitFor();
  expect(await violations(page)).toEqual([]);
  expect(await page.getByRole('dialog').innerText()).not.toContain('worker-1');
  await button('Expect these').click();
  await expect.poll(expected).toEqual({ controlPlane: 1, apps: ['etcd', 'kube-dns'], groups: { workers: 2 } });

  await button('Record…').click();
  await page.getByRole('checkbox', { name: 'Node names' }).check();
  await button('Cancel').click();
  await button('Record…').click();
  await button('Expect these').click();
  await expect.poll(expected).toMatchObject({ nodes: ['cp-1', 'worker-1', 'worker-2'], groups: { workers: 2 } });
  await expect.poll(() => page.getByRole('textbox', { name: 'Node groups' }).inputValue()).toBe('workers: 2');

  await fixture.plane.remove(liveNode('worker-2'));
  await goTo(page, 'prod');
  await expect
    .poll(() => page.getByRole('region', { name: 'Expected nodes' }).textContent())
    .toMatch(/Degraded.*worker-2/s);
});

const focusWindow = () =>
  fixture.desktop.run('xdotool', 'search', '--onlyvisible', '--name', '^Masthead$', 'windowactivate', '--sync');

async function closeWith(keys: string) {
  await focusWindow();
  await fixture.desktop.run('xdotool', 'key', keys);
  await expect.poll(fixture.app.isWindowOpen).toBe(false);
}

test.each(['alt+F4', 'ctrl+w', 'ctrl+alt+k'])('closing the window with %s saves what was being typed', async (keys) => {
  write('shortcut: Control+Alt+K\n');
  await button('Remove the shortcut').waitFor();
  await field('Poll every').fill('12');
  await closeWith(keys);
  await expect.poll(() => saved().intervalSeconds).toBe(12);
});

test('typing that cannot be saved is still in its field when the window opens again', async () => {
  await field('More kubeconfigs').fill('~/half-typ');
  await field('Notify of a problem after').fill('a while');
  await closeWith('alt+F4');
  await fixture.app.tray.click('Settings');
  page = await fixture.app.window();
  expect(await field('More kubeconfigs').inputValue()).toBe('~/half-typ');
  expect(await field('Notify of a problem after').inputValue()).toBe('a while');
  expect(await page.getByRole('alert').innerText()).toMatch(/not (been )?saved/i);
  expect(fileText()).toBe(BY_HAND);
});

test('quitting saves what was being typed', async () => {
  await field('Poll every').fill('13');
  await fixture.app.stop();
  expect(saved().intervalSeconds).toBe(13);
});
