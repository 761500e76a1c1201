/** Which keys may open the window from anywhere. A global shortcut takes its keys away from every other program. */

type Modifier = 'alt' | 'control' | 'shift' | 'super';

/** Electron's names, in lower case. AltGr types characters, as Shift does. */
const modifierNames = (mac: boolean): Map<string, Modifier> => {
  const usual = mac ? 'super' : 'control';
  const names: [Modifier, string][] = [
    ['alt', 'alt option'],
    ['control', 'control ctrl'],
    ['shift', 'shift altgr'],
    ['super', 'super meta command cmd'],
    [usual, 'commandorcontrol cmdorctrl'],
  ];
  return new Map(names.flatMap(([modifier, words]) => words.split(' ').map((word) => [word, modifier] as const)));
};

const CHARACTER = /^(.|plus|num\w+)$/;
const EDITING = /^(up|down|left|right|home|end|pageup|pagedown|tab|enter|return|backspace|delete|insert|esc|escape)$/;

function isInCommonUse(modifiers: Modifier[], key: string, mac: boolean): boolean {
  const [held, ...more] = modifiers.filter((modifier) => modifier !== 'shift');
  if (more.length > 0 || (held === 'super' && !mac)) return false;
  if (EDITING.test(key)) return true;
  // On macOS, Option types characters.
  if (held === 'alt') return key === 'f4' || (mac && CHARACTER.test(key));
  // Copy, paste and cut in terminals, redo, and reload.
  if (held && modifiers.includes('shift')) return /^[cvxzr]$/.test(key);
  return CHARACTER.test(key) || key === 'space';
}

export const notAShortcut = (accelerator: string): string =>
  `"${accelerator}" is not a shortcut. Write one like CommandOrControl+Shift+K.`;

/** Why this Electron accelerator must not be registered, if there is a reason. */
export function globalShortcutProblem(accelerator: string, mac: boolean): string | undefined {
  const names = modifierNames(mac);
  const words = accelerator.split('+').map((word) => word.trim().toLowerCase());
  const [key, ...others] = words.filter((word) => !names.has(word));
  // Electron skips a modifier that it does not know, so it would register Strg+K as K.
  if (!key || others.length > 0) return notAShortcut(accelerator);
  const modifiers = [...new Set(words.flatMap((word) => names.get(word) ?? []))];
  if (!isInCommonUse(modifiers, key, mac)) return undefined;
  const usual = mac ? 'Command' : 'Ctrl';
  const shown = accelerator.replace(/CommandOrControl|CmdOrCtrl/i, usual);
  return `${shown} cannot be the global shortcut, because it would stop working in every other program. Choose one like ${usual}+Shift+K.`;
}
