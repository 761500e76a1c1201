/** The app's window as its user meets it. */
import axe from 'axe-core';
import type { Locator, Page } from 'playwright-core';

const THEMES = ['light', 'dark'] as const;

export const clusterRows = (page: Page) =>
  page.getByRole('listbox', { name: 'Clusters', exact: true }).getByRole('option');

export const pageText = async (page: Page) => (await page.locator('body').textContent())!.replace(/\s+/g, ' ');

/** The focused control's label, or its class if it has none. `BODY` if the focus has been dropped. */
export const focused = (page: Page) =>
  page.evaluate(() => {
    const { ariaLabel, labels, className, tagName } = document.activeElement as HTMLInputElement;
    return ariaLabel ?? labels?.[0]?.textContent ?? (className.split(' ')[0] || tagName);
  });

/** A double click at a person's pace: the page has answered the first click before the second comes. */
export async function doubleClick(target: Locator, answered: () => Promise<unknown>) {
  const { mouse } = target.page();
  await target.click();
  await answered();
  await mouse.down({ clickCount: 2 });
  await mouse.up({ clickCount: 2 });
}

/** Goes through the quick switcher, to a cluster or a command. */
export async function goTo(page: Page, words: string) {
  await page.keyboard.press('Control+k');
  await page.getByRole('dialog').getByRole('combobox').fill(words);
  await page.keyboard.press('Enter');
}

/** What axe finds wrong with the page as it stands, in either theme. */
export async function violations(page: Page) {
  if (!(await page.evaluate(() => 'axe' in globalThis))) await page.evaluate(axe.source);
  const found: string[] = [];
  for (const colorScheme of THEMES) {
    await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' });
    const result: axe.AxeResults = await page.evaluate(() => globalThis.axe.run({ preload: false }));
    for (const { id, nodes } of result.violations) {
      found.push(...nodes.map(({ html, failureSummary }) => `${colorScheme}, ${id}: ${html} ${failureSummary}`));
    }
  }
  return found;
}

/** Collects uncaught errors, and what the content security policy refuses. */
export function pageErrors(page: Page) {
  const errors: string[] = [];
  page.on('pageerror', (error) => errors.push(String(error.stack)));
  page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
  return errors;
}

/** What makes the page scroll sideways, or sticks out of it. */
export function overflowing(page: Page) {
  return page.evaluate(() =>
    [...document.querySelectorAll('header, footer, main, .scroller, [role=listbox], [role=option], dialog')]
      .filter((element) => element.scrollWidth > element.clientWidth + 1)
      .map((element) => element.outerHTML.slice(0, 120)),
  );
}
