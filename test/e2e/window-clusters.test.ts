import { existsSync } from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import type { Page } from 'playwright-core';
import { afterAll, afterEach, beforeAll, beforeEach, expect, test } from 'vitest';
import { kubernetesProgram } from '../../build/tools/kubernetes.ts';
import type { App } from '../support/app.ts';
import { DISK_PRESSURE, READY } from '../support/live-objects.ts';
import {
  clusterRows,
  doubleClick,
  focused,
  pageErrors,
  goTo,
  overflowing,
  pageText,
  violations,
} from '../support/window-page.ts';
import {
  HOSTILE,
  HOSTILE_SHOWN,
  nodeWarning,
  startWindowFixture,
  type WindowFixture,
} from '../support/window-fixture.ts';

let fixture: WindowFixture;
let app: App;
let page: Page;
let errors: string[];

const text = () => pageText(page);
const row = (name: string) => clusterRows(page).filter({ has: page.getByTitle(name, { exact: true }) });
const button = (name: string) => page.getByRole('button', { name, exact: true });
const currentContext = async () =>
  (await execa(kubernetesProgram('kubectl'), ['--kubeconfig', fixture.kubeconfig, 'config', 'current-context'])).stdout;

beforeAll(async () => {
  fixture = await startWindowFixture();
  app = fixture.app;
  page = await app.openWindow();
  errors = pageErrors(page);
  await row('prod').getByText('disk space').waitFor();
});
afterAll(() => fixture.stop());
beforeEach(async () => {
  await app.openWindow();
  await page.getByLabel('Filter clusters').fill('');
});
afterEach(() => expect(errors).toEqual([]));

test('the fleet gives each cluster a row with its cause and marks, worst first', async () => {
  expect(await row('prod').textContent()).toMatch(/^\s*Degraded.*prod.*disk space.*3\/3.*1\.34\.3.*\d+ ms/s);
  await expect.poll(() => row('staging').textContent()).toContain('current');
  await expect.poll(() => row('limited').textContent()).toContain('partial');
  expect(await clusterRows(page).first().textContent()).toContain('Degraded');
  expect(await violations(page)).toEqual([]);
});

test('unused contexts are folded away, and the filter still finds them', async () => {
  expect(await row('dead').count()).toBe(0);
  await page.getByText(/\d unknown, not used lately/).click();
  await row('dead').waitFor();
  await page.getByText(/\d unknown, not used lately/).click();

  await page.keyboard.type('dead');
  await expect.poll(() => clusterRows(page).allTextContents()).toEqual([expect.stringContaining('Unreachable')]);
  await page.keyboard.type('-end');
  await page.getByText('No cluster matches').waitFor();
  expect(await violations(page)).toEqual([]);
  await page.keyboard.press('Escape');
  await row('prod').waitFor();
});

test('contexts that share a sign-in share one button, which shows its command and runs it only when asked', async () => {
  await expect.poll(text).toMatch(/2 clusters need/);
  expect(await text()).toContain(fixture.plugin);
  await goTo(page, 'sso-a');
  await page.getByRole('heading', { name: 'Unknown: sign-in needed' }).waitFor();
  expect(await violations(page)).toEqual([]);
  await page.keyboard.press('Escape');
  expect(existsSync(`${fixture.plugin}.ran`)).toBe(false);

  await button('Connect').click();
  await row('sso-a').getByText('disk space').waitFor();
  await row('sso-b').getByText('disk space').waitFor();
  expect(await button('Connect').count()).toBe(0);
  expect(await focused(page)).toBe('Filter clusters');
});

test('a finding tells what, why and since when, with its events and a command that works', async () => {
  await row('prod').click();
  const check = page.getByRole('region', { name: 'Schedulable nodes' });
  await expect
    .poll(() => check.textContent())
    .toMatch(/Node\s+worker-2.*for 6\d min.*disk pressure.*EvictionThresholdMet/s);
  expect(await violations(page)).toEqual([]);

  await check.getByRole('button', { name: 'Copy command' }).click();
  await expect.poll(app.clipboard).toBe('kubectl --context prod describe node worker-2');
  await button('Copy report').click();
  await expect.poll(app.clipboard).toMatch(/prod is degraded.*worker-2/s);
  expect(await currentContext()).toBe('staging');
});

test('an event that comes after its finding is added to those shown', async () => {
  await goTo(page, 'prod');
  const first = await page.getByRole('list', { name: 'Warning events' }).elementHandle();
  await fixture.plane.create(nodeWarning('late', 'worker-2', { reason: 'FreeDiskSpaceFailed' }));
  await expect.poll(() => first!.textContent()).toContain('FreeDiskSpaceFailed');
});

test('the filters find a broken node by its name and by its state', async () => {
  await page.keyboard.type('worker-2 production');
  await expect.poll(() => clusterRows(page).count()).toBe(1);
  await page.keyboard.press('Enter');
  await page.getByRole('tab', { name: 'Nodes' }).click();
  await page.getByLabel('Filter nodes').fill('impaired');
  await expect
    .poll(() => page.getByRole('row').allInnerTexts())
    .toEqual([expect.anything(), expect.stringContaining('worker-2')]);
});

test('the switcher has a command for each tab', async () => {
  await goTo(page, 'prod');
  for (const tab of ['Nodes', 'Timeline', 'Checks']) {
    await goTo(page, `show ${tab}`);
    await expect
      .poll(() => page.locator('[role=tab][aria-selected=true]:focus').allInnerTexts())
      .toEqual([expect.stringContaining(tab)]);
  }
});

test('a check that cannot read its objects says why', async () => {
  await goTo(page, 'limited');
  await expect.poll(text).toMatch(/partial.*Unknown · \d+.*nodes.*Node readiness/);
  expect(await violations(page)).toEqual([]);
});

test('a check chosen in the tray menu is brought into view and marked', async () => {
  await goTo(page, 'prod');
  await page.getByRole('tab', { name: 'Nodes' }).click();
  await app.tray.click(/^\W*prod/, /can take pods|disk space/);
  const marked = page.locator('section[aria-current=true]:focus');
  expect(await marked.getAttribute('aria-label')).toBe('Schedulable nodes');
});

test('nodes are mapped by pool or zone, and the table sorts and filters', async () => {
  const names = () => page.getByRole('row').locator('[role=cell]:first-child').allInnerTexts();
  await goTo(page, 'prod');
  await page.getByRole('tab', { name: 'Nodes' }).click();
  await page.getByRole('img', { name: 'workers: 2 of 2 ready' }).waitFor();
  expect(await names()).toEqual(['worker-2', 'cp-1', 'worker-1']);
  expect(await violations(page)).toEqual([]);

  await button('Name').click();
  await expect.poll(names).toEqual(['cp-1', 'worker-1', 'worker-2']);
  await button('Zone').first().click();
  await page.getByRole('img', { name: 'west: 1 of 1 ready' }).click({ position: { x: 5, y: 5 } });
  await expect.poll(names).toEqual(['worker-2']);
});

test('a snoozed finding stays listed and marked until the snooze is ended', async () => {
  await goTo(page, 'prod');
  await button('Snooze').click();
  expect(await page.getByRole('menuitem').allInnerTexts()).toEqual([
    'Snooze for an hour',
    'Snooze until tomorrow',
    'Snooze until its level changes',
  ]);
  expect(await violations(page)).toEqual([]);
  await page.keyboard.press('ArrowDown');
  await page.keyboard.press('ArrowDown');
  await page.keyboard.press('Enter');
  await expect.poll(text).toMatch(/1 finding snoozed.*worker-2.*Snoozed until its level changes/);

  await button('Snoozed').click();
  await button('Snoozed').click();
  expect(await page.getByRole('menu').count()).toBe(0);
  await button('Snoozed').click();
  await page.getByRole('menuitem', { name: 'End snooze' }).click();
  await expect.poll(text).not.toMatch(/snoozed/i);

  await goTo(page, 'snooze hour');
  await expect.poll(text).toMatch(/Degraded Snoozed until .*\d:\d\d/);
  await button('End snooze').click();
  await expect.poll(text).not.toMatch(/snoozed/i);
});

test('the keyboard alone switches context, is asked first for production, and undoes it', async () => {
  await page.keyboard.type('prod');
  await expect.poll(() => clusterRows(page).first().textContent()).toMatch(/prod\s*prod/);
  await page.keyboard.press('Control+Enter');
  await page.getByRole('dialog', { name: 'Switch to a production cluster?' }).waitFor();
  expect(await violations(page)).toEqual([]);
  await page.keyboard.press('Enter');
  await page.getByRole('dialog').waitFor({ state: 'detached' });
  expect(await currentContext()).toBe('staging');

  await page.keyboard.press('Control+Enter');
  await page.keyboard.press('Tab');
  await page.keyboard.press('Enter');
  await expect.poll(text).toContain('kubectl now uses prod');
  expect(await currentContext()).toBe('prod');
  expect(await violations(page)).toEqual([]);

  await page.keyboard.press('Escape');
  await page.keyboard.press('Control+Shift+Enter');
  await expect.poll(currentContext).toBe('staging');
});

test('a double click on "Use this context" asks once, the footer marks production, and the focus is kept', async () => {
  await goTo(page, 'prod');
  await doubleClick(button('Use this context'), () => page.getByRole('dialog').waitFor());
  expect(await page.getByRole('dialog').count()).toBe(1);
  await button('Switch context').click();
  await button('Use this context').waitFor({ state: 'detached' });
  expect(await focused(page)).toBe('scroller');
  expect(await page.locator('footer').getByTitle('Marked as production').count()).toBe(1);

  await button('Undo switch').click();
  await button('Undo switch').waitFor({ state: 'detached' });
  expect(await focused(page)).toBe('scroller');
  expect(await page.locator('footer').getByTitle('Marked as production').count()).toBe(0);
});

test('a context that kubectl cannot see offers its export line instead of a switch', async () => {
  await goTo(page, 'lab');
  await button('Copy export line').click();
  await expect.poll(app.clipboard).toContain(`export KUBECONFIG=${fixture.standalone}`);
  expect(await button('Use this context').count()).toBe(0);
});

test('hostile names and messages stay text, in the window and in a copied command', async () => {
  const markup = page.locator('img, b, body script');
  await row(HOSTILE_SHOWN).click();
  await expect.poll(text).toContain(`EvictionThresholdMet ${HOSTILE_SHOWN}`);
  expect(await page.getByRole('heading', { level: 1 }).textContent()).toBe(HOSTILE_SHOWN);
  expect(await markup.count()).toBe(0);
  expect(await overflowing(page)).toEqual([]);

  await button('Copy command').click();
  await expect.poll(app.clipboard).toContain('onerror');
  const printWords = `kubectl() { printf '%s\\0' "$@"; }; ${await app.clipboard()}`;
  const { stdout } = await execa('bash', ['-c', printWords], { cwd: app.userHome });
  expect(stdout.split('\0')).toEqual(['--context', HOSTILE, 'describe', 'node', 'worker-2', '']);
  expect(existsSync(path.join(app.userHome, 'ran'))).toBe(false);

  await page.keyboard.press('Control+e');
  await page.keyboard.press('Control+k');
  await page.getByRole('dialog').getByTitle(HOSTILE_SHOWN).waitFor();
  expect(await markup.count()).toBe(0);
  expect(await text()).not.toContain('\u001b');
  await page.keyboard.press('Escape');
});

test('the snooze of a finding that has cleared is listed, and can be ended', async () => {
  await goTo(page, 'prod');
  await button('Snooze').click();
  await page.getByRole('menuitem', { name: 'for an hour' }).click();
  await fixture.plane.setStatus(fixture.worker, { conditions: [READY] });
  await expect.poll(text).toMatch(/Snoozed findings that have cleared · 1 ?Node worker-2 Snoozed until/);
  expect(await violations(page)).toEqual([]);
  await button('End snooze of Node worker-2').click();
  await expect.poll(text).not.toMatch(/snoozed/i);
  expect(await focused(page)).toBe('scroller');
});

test('the open cluster follows changes, and its timeline keeps them', async () => {
  await goTo(page, 'prod');
  await fixture.plane.setStatus(fixture.worker, { conditions: [READY, DISK_PRESSURE] });
  await page.getByRole('heading', { name: 'Degraded' }).waitFor();
  await fixture.plane.setStatus(fixture.worker, { conditions: [READY] });
  await page.getByRole('heading', { name: 'Healthy' }).waitFor();
  await page.keyboard.press('Control+3');
  await expect.poll(() => page.getByRole('tabpanel').textContent()).toMatch(/Today.*Healthy.*Degraded.*disk space/s);
  expect(await violations(page)).toEqual([]);
});

test('an unknown cluster keeps its last findings, with their age, and gives the reason once', async () => {
  await goTo(page, 'prod');
  await fixture.plane.setStatus(fixture.worker, { conditions: [READY, DISK_PRESSURE] });
  await page.getByRole('heading', { name: 'Degraded' }).waitFor();
  await fixture.plane.kill('kube-apiserver');
  await expect.poll(text).toMatch(/Unknown: unreachable was degraded .*Last seen .*worker-2/);
  const finding = page.getByRole('button', { name: 'worker-2' });
  expect(await finding.innerText()).toContain('last seen');
  expect(await finding.innerText()).not.toMatch(/for \d/);
  const reason = await page.locator('.verdict p').innerText();
  expect(await page.getByText(reason).count()).toBe(1);
  expect(await violations(page)).toEqual([]);
  await page.keyboard.press('Escape');
  await expect.poll(() => row('prod').textContent()).toContain('was degraded');
});
