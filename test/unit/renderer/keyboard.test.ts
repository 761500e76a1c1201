import { expect, test } from 'vitest';
import { accelerator, keyCaps } from '../../../renderer/keyboard/accelerator.ts';
import { moved } from '../../../renderer/keyboard/cursor.ts';
import { SHORTCUTS } from '../../../renderer/keyboard/shortcuts.ts';
import { globalShortcutProblem } from '../../../shared/global-shortcut.ts';

const press = (key, code, held = {}) => ({
  key,
  code,
  ctrlKey: false,
  metaKey: false,
  altKey: false,
  shiftKey: false,
  ...held,
});

test.each([
  ['Ctrl on Linux', press('k', 'KeyK', { ctrlKey: true }), false, 'CommandOrControl+K'],
  ['Command on macOS', press('k', 'KeyK', { metaKey: true }), true, 'CommandOrControl+K'],
  ['Control on macOS', press('k', 'KeyK', { ctrlKey: true }), true, 'Control+K'],
  ['the Windows key', press('k', 'KeyK', { metaKey: true }), false, 'Super+K'],
  ['a letter that AZERTY moves', press('z', 'KeyW', { ctrlKey: true }), false, 'CommandOrControl+Z'],
  ['a digit on AZERTY', press('&', 'Digit1', { ctrlKey: true }), false, 'CommandOrControl+1'],
  ['a Cyrillic layout', press('л', 'KeyK', { ctrlKey: true }), false, 'CommandOrControl+K'],
  ['Option, which changes the letter', press('µ', 'KeyM', { altKey: true }), true, 'Alt+M'],
  ['an arrow', press('ArrowUp', 'ArrowUp', { altKey: true, shiftKey: true }), false, 'Alt+Shift+Up'],
  ['the keypad’s Enter', press('Enter', 'NumpadEnter', { ctrlKey: true }), false, 'CommandOrControl+Enter'],
  ['a modifier alone', press('Control', 'ControlLeft', { ctrlKey: true }), false, undefined],
])('names a key press with %s', (_, event, mac, keys) => {
  expect(accelerator(event, mac)).toBe(keys);
});

const WINDOW_KEYS = Object.values(SHORTCUTS).map(({ keys }) => keys);

test.each([false, true])('a global shortcut may not take keys that other programs need (macOS: %s)', (mac) => {
  const typing = ['K', 'k', 'Shift+M', 'AltGr+Q', 'Space', 'Plus', 'num1', 'Enter'];
  const editing = [
    'Ctrl+C',
    'control + c',
    'C+Ctrl',
    'CmdOrCtrl+V',
    'Ctrl+Shift+V',
    'Ctrl+Shift+Left',
    'Alt+Tab',
    'Alt+F4',
  ];
  for (const keys of [...typing, ...editing, ...WINDOW_KEYS])
    expect(globalShortcutProblem(keys, mac), keys).toMatch(/would stop working in every other program/);
  for (const keys of ['CommandOrControl+Shift+K', 'Control+Alt+C', 'Alt+Space', 'F9', 'Ctrl+F12', 'Super+Alt+Up'])
    expect(globalShortcutProblem(keys, mac), keys).toBeUndefined();
});

test('Option and Command with a letter are taken on macOS, while Alt and Super are free elsewhere', () => {
  const allowed = (mac) => ['Alt+M', 'Super+M'].filter((keys) => !globalShortcutProblem(keys, mac));
  expect([allowed(false), allowed(true)]).toEqual([['Alt+M', 'Super+M'], []]);
});

test.each(['Strg+K', 'Win+K', 'Ctrl+K+L', 'Ctrl+Shift', 'Ctrl+'])('%s is not a shortcut', (keys) => {
  expect(globalShortcutProblem(keys, false)).toMatch(/is not a shortcut/);
});

test('keys are shown as each keyboard prints them', () => {
  expect(keyCaps('CommandOrControl+Shift+C', true)).toEqual(['⌘', '⇧', 'C']);
  expect(keyCaps('CommandOrControl+Shift+C', false)).toEqual(['Ctrl', 'Shift', 'C']);
});

test('no two shortcuts share keys', () => {
  expect([...new Set(WINDOW_KEYS)]).toEqual(WINDOW_KEYS);
});

test('the cursor stops at the ends of a list', () => {
  expect([moved('ArrowUp', 0, 5), moved('ArrowDown', 0, 5), moved('PageDown', 2, 5)]).toEqual([0, 1, 4]);
  expect([moved('ArrowDown', 0, 0), moved('a', 0, 5)]).toEqual([undefined, undefined]);
});
