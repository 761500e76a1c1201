/** Key presses as Electron accelerators, the one notation for the window's own keys and the global shortcut. */

type Press = Pick<KeyboardEvent, 'key' | 'code' | 'ctrlKey' | 'metaKey' | 'altKey' | 'shiftKey'>;

export const MOD = 'CommandOrControl';

function keyName({ key, code }: Press): string | undefined {
  if (/^[a-z,./;'[\]\\`=-]$/i.test(key)) return key.toUpperCase();
  // Shift, Option and non-Latin layouts change the character, so the key's place names it.
  const named = /^(?:Key|Digit|Arrow)(\w+)$|^(F\d+|Space|Enter|Home|End|PageUp|PageDown)$/.exec(
    key === 'Enter' ? key : code,
  );
  return named?.[1] ?? named?.[2];
}

/** Nothing for a modifier alone, or for a key that no accelerator names. */
export function accelerator(press: Press, mac: boolean): string | undefined {
  const key = keyName(press);
  if (key === undefined) return undefined;
  return [
    (mac ? press.metaKey : press.ctrlKey) && MOD,
    mac ? press.ctrlKey && 'Control' : press.metaKey && 'Super',
    press.altKey && 'Alt',
    press.shiftKey && 'Shift',
    key,
  ]
    .filter(Boolean)
    .join('+');
}

const CAPS: Record<string, string> = { [MOD]: 'Ctrl', CmdOrCtrl: 'Ctrl', Up: '↑', Down: '↓', Left: '←', Right: '→' };
const MAC_CAPS: Record<string, string> = { ...CAPS, [MOD]: '⌘', CmdOrCtrl: '⌘', Control: '⌃', Alt: '⌥', Shift: '⇧' };

/** What is printed on each key. */
export function keyCaps(keys: string, mac: boolean): string[] {
  return keys.split('+').map((key) => (mac ? MAC_CAPS : CAPS)[key] ?? key);
}
