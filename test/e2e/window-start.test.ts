import { writeFileSync } from 'node:fs';
import path from 'node:path';
import type { Page } from 'playwright-core';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { EVENT_CHANNEL } from '../../shared/ipc.ts';
import { launchApp, type App } from '../support/app.ts';
import { startDesktop, until, type Desktop } from '../support/desktop.ts';
import { folderWith } from '../support/files.ts';
import { largeFleet } from '../support/large-fleet.ts';
import { clusterRows, pageErrors, goTo, overflowing, pageText, violations } from '../support/window-page.ts';

const MOST_ELEMENTS = 2000;

let kubeconfig: string;
let desktop: Desktop;
let app: App;
let page: Page;
let errors: string[];

const text = () => pageText(page);
const highlighted = () => page.getByRole('option', { selected: true }).locator('bdi').getAttribute('title');

// The inspector now and then loses the answer of an evaluation in the main process; sending twice does no harm.
const send = (name: string, payload: unknown) =>
  until(`the ${name} to be sent`, () =>
    app.electron.evaluate(
      ({ BrowserWindow }, words) => {
        BrowserWindow.getAllWindows()[0].webContents.send(...words);
        return true;
      },
      [EVENT_CHANNEL, name, payload],
    ),
  );

beforeAll(async () => {
  kubeconfig = path.join(folderWith(), 'config');
  desktop = await startDesktop();
  app = await launchApp(desktop, { kubeconfig });
  page = await app.openWindow();
  errors = pageErrors(page);
});
afterAll(async () => {
  await app.stop();
  await desktop.stop();
});
afterEach(() => expect(errors).toEqual([]));

test('with no kubeconfig, the window says where it looked', async () => {
  await expect.poll(text).toContain(`found none in: ${kubeconfig}`);
  expect(await violations(page)).toEqual([]);
});

test('the demo is labelled, works from the keyboard, and has a way out', async () => {
  await page.getByRole('button', { name: 'Try the demo' }).click();
  await page.getByText('Demo fleet', { exact: true }).waitFor();
  const first = await highlighted();
  await page.keyboard.press('ArrowDown');
  const second = await highlighted();
  expect(second).not.toBe(first);
  expect(await violations(page)).toEqual([]);

  await page.keyboard.press('Enter');
  await expect.poll(() => page.getByRole('heading', { level: 1 }).textContent()).toBe(second);
  await page.keyboard.press('Control+2');
  await page.keyboard.press('ArrowRight');
  expect(await page.getByRole('tab', { selected: true }).innerText()).toBe('Timeline');
  await page.keyboard.press('Escape');
  expect(await highlighted()).toBe(second);

  for (const [keys, name] of [
    ['Control+k', 'Quick switcher'],
    ['Control+/', 'Keyboard shortcuts'],
  ]) {
    await page.keyboard.press(keys);
    await page.getByRole('dialog', { name }).waitFor();
    expect(await violations(page)).toEqual([]);
    await page.keyboard.press('Escape');
    await page.getByRole('combobox', { name: 'Filter clusters' }).and(page.locator(':focus')).waitFor();
  }

  await page.keyboard.press('Control+/');
  await page.mouse.click(5, 300);
  await page.locator('dialog').waitFor({ state: 'detached' });
  await page.keyboard.press('Control+/');
  await page.keyboard.press('Escape');
  await goTo(page, 'pause notifications');
  await page.getByRole('button', { name: 'Notifications paused' }).click();
  await expect.poll(text).not.toContain('Notifications paused');

  await page.getByRole('button', { name: 'Leave the demo' }).click();
  await page.getByText('No clusters yet').waitFor();
});

test('a filter does not carry into or out of the demo', async () => {
  const demo = async (enabled: boolean) => {
    await app.call('setDemo', { enabled });
    await page.getByText(enabled ? 'Leave the demo' : 'No clusters yet').waitFor();
  };
  await demo(true);
  await page.getByLabel('Filter clusters').fill('nothing like it');
  await demo(false);
  await demo(true);
  expect(await page.getByLabel('Filter clusters').inputValue()).toBe('');
  await demo(false);
});

test('a broken kubeconfig is named with its cause', async () => {
  writeFileSync(kubeconfig, 'contexts: [\n');
  await expect.poll(text).toMatch(/Your kubeconfig cannot be read.*config.*line \d/);
  expect(await violations(page)).toEqual([]);
});

test('the highlight stays with its cluster while rows move, and passes to no other when that goes', async () => {
  const { overview } = largeFleet();
  const [a, b, c] = overview.clusters;
  const show = async (...clusters: (typeof a)[]) => {
    await send('overview', { ...overview, clusters });
    await expect.poll(() => clusterRows(page).first().locator('bdi').getAttribute('title')).toBe(clusters[0].label);
  };
  await show(a, b, c);
  expect(await highlighted()).toBe(a.label);
  await show(b, c, a);
  expect(await highlighted()).toBe(a.label);
  await show(c, b);
  expect(await page.getByRole('option', { selected: true }).count()).toBe(0);
  await page.keyboard.press('ArrowDown');
  expect(await highlighted()).toBe(c.label);

  await clusterRows(page).first().hover();
  await page.mouse.down();
  await show(b, c);
  await page.mouse.up();
  expect(await page.getByRole('heading', { level: 1 }).locator('bdi').getAttribute('title')).toBe(c.label);
  await page.keyboard.press('Escape');
});

test('300 contexts, 5,000 nodes, 500 findings and 200-character names fit a narrow window', async () => {
  const { overview, detail } = largeFleet();
  async function fits() {
    expect(await overflowing(page)).toEqual([]);
    expect(await page.locator('*').count()).toBeLessThan(MOST_ELEMENTS);
  }
  await page.setViewportSize({ width: 640, height: 580 });

  await send('overview', overview);
  await clusterRows(page).first().waitFor();
  await fits();
  for (let presses = 0; presses < 30; presses++) await page.keyboard.press('PageDown');
  expect(await highlighted()).toBe(overview.clusters.at(-1)!.label);

  await send('navigate', { view: 'cluster', context: detail.context });
  await page.getByRole('tabpanel').waitFor();
  await send('detail', detail);
  const more = page.getByRole('button', { name: 'Show 100 of 495 more findings' });
  await more.waitFor();
  await fits();
  await more.click();
  await expect.poll(() => page.getByText('NodeNotReady').count()).toBe(105);

  await page.keyboard.press('Control+2');
  await page.getByRole('table').waitFor();
  await fits();
  await page.keyboard.press('End');
  await page.getByRole('row').getByTitle(detail.nodes.at(-1)!.name).waitFor();
  await fits();
});
