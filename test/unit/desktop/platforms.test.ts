import { readFileSync } from 'node:fs';
import path from 'node:path';
import { Resvg } from '@resvg/resvg-js';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { renderIcons } from '../../../build/icons.ts';
import { autostartEntry, isSwitchedOff } from '../../../electron/system/autostart-entry.ts';
import { trayIconFile } from '../../../electron/desktop/tray/icon-files.ts';
import { networksOf } from '../../../electron/system/networks.ts';
import { popoverBounds } from '../../../electron/desktop/window/window-placement.ts';
import { notificationBody } from '../../../electron/notify/markup.ts';
import { GLYPHS } from '../../../shared/glyphs.ts';
import { folderWith } from '../../support/files.ts';

const box = (x, y, width, height) => ({ x, y, width, height });

describe('the popover', () => {
  test.each([
    ['under a macOS menu bar', box(900, 0, 24, 24), box(0, 24, 1440, 876), [532, 32]],
    ['clear of the right edge', box(1400, 0, 24, 24), box(0, 24, 1440, 876), [672, 32]],
    ['above a taskbar', box(1700, 1040, 24, 40), box(0, 0, 1920, 1040), [1152, 452]],
    ['beside a taskbar on the left', box(10, 900, 24, 24), box(60, 0, 1860, 1080), [68, 492]],
    ['above an icon in the overflow', box(1700, 950, 40, 40), box(0, 0, 1920, 1040), [1152, 362]],
    ['on a display left of the main one', box(-600, -200, 24, 24), box(-1920, -176, 1920, 1056), [-968, -168]],
    ['centred when the icon is hidden', box(0, 0, 0, 0), box(0, 0, 1000, 800), [120, 110]],
  ])('opens %s', (_, icon, workArea, [x, y]) => {
    expect(popoverBounds(icon, workArea)).toEqual(box(x, y, 760, 580));
  });

  test('is always inside the work area', () => {
    const place = fc.integer({ min: -4000, max: 4000 });
    const size = (min, max) => fc.integer({ min, max });
    fc.assert(
      fc.property(
        fc.tuple(place, place, size(0, 60), size(0, 60)),
        fc.tuple(place, place, size(300, 4000), size(300, 3000)),
        (icon, given) => {
          const area = box(...given);
          const { x, y, width, height } = popoverBounds(box(...icon), area);
          expect(
            Math.min(x - area.x, y - area.y, area.x + area.width - x - width, area.y + area.height - y - height),
          ).toBeGreaterThan(0);
        },
      ),
    );
  });
});

describe('the icons', () => {
  const folder = folderWith();
  renderIcons(folder);
  const states = Object.keys(GLYPHS);
  const read = (state, platform) => readFileSync(path.join(folder, trayIconFile(state, platform)));

  test.each([
    ['darwin', /Template\.png$/, '89504e47'],
    ['win32', /\.ico$/, '00000100'],
    ['linux', /panel\.png$/, '89504e47'],
  ])('exist for %s in its own format', (platform, name, magic) => {
    for (const state of states) {
      expect(trayIconFile(state, platform)).toMatch(name);
      expect(read(state, platform).toString('hex', 0, 4)).toBe(magic);
    }
  });

  test('differ in at least 30 of their 256 pixels, without any colour', () => {
    const inked = states.map((state) => {
      const image = `<image width="16" height="16" href="data:image/png;base64,${read(state, 'darwin').toString('base64')}"/>`;
      const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="16" height="16">${image}</svg>`;
      const { pixels } = new Resvg(svg, { font: { loadSystemFonts: false } }).render();
      return Array.from({ length: 256 }, (_, index) => pixels[4 * index + 3] > 127);
    });
    const differences = inked.flatMap((one, index) =>
      inked.slice(0, index).map((other) => one.filter((ink, at) => ink !== other[at]).length),
    );
    expect(Math.min(...differences)).toBeGreaterThanOrEqual(30);
  });
});

test('an autostart entry quotes its command, and one that the desktop switched off counts as off', () => {
  const entry = autostartEntry(['/opt/My Apps/100%/$x"\\\n', '--no-sandbox']);
  expect(entry).toContain(String.raw`Exec="/opt/My Apps/100%%/\\$x\\"\\\\\n" "--no-sandbox"`);
  expect(['', 'Hidden=true\n', 'X-GNOME-Autostart-enabled=false\n'].map((line) => isSwitchedOff(entry + line))).toEqual(
    [false, true, true],
  );
});

test('a VPN is a change of network, and containers and privacy addresses are not', () => {
  const on = (...addresses) => addresses.map((address) => ({ address, internal: false }));
  const home = { lo: [{ address: '127.0.0.1', internal: true }], wlan0: on('192.0.2.4', '2001:db8:1:2:a:b:c:d') };
  const busy = { ...home, wlan0: [...home.wlan0, ...on('2001:db8:1:2:e:f:1:2', 'fe80::1')], 'br-12': on('172.18.0.1') };
  expect(networksOf(busy)).toBe(networksOf(home));
  expect(networksOf({ ...home, tun0: on('10.8.0.2') })).not.toBe(networksOf(home));
  expect(networksOf({ lo: home.lo, docker0: on('172.17.0.1') })).toBe('');
});

test('only Linux gets a notification’s body escaped', () => {
  expect(['linux', 'darwin', 'win32'].map((platform) => notificationBody('<b>&', platform))).toEqual([
    '&lt;b&gt;&amp;',
    '<b>&',
    '<b>&',
  ]);
});
