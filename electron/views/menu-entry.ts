import type { Calls } from '../../shared/ipc.ts';
import { DAY } from '../../shared/time.ts';
import type { IconState, Route } from '../../shared/window.ts';
import { clipped, plainLine } from '../../shared/wording.ts';

type MenuCall = { [Name in keyof Calls]: { call: Name; payload: Calls[Name]['payload'] } }[keyof Calls];
export type MenuAction = MenuCall | { open: Route };

/** Plain data, so that two menus can be compared. No label makes a separator; no action and no items, a caption. */
export interface MenuEntry {
  label?: string;
  mark?: IconState;
  checked?: boolean;
  action?: MenuAction;
  items?: MenuEntry[];
}

const LONGEST_LABEL = 90;

/** Cuts between words, unless that would lose too much. */
export function shortened(text: string, length: number): string {
  return text.length > length ? clipped(text, length).replace(/[,:;]? \S{0,12}…$/, '…') : text;
}

/** A single `&` would underline the next letter and vanish. */
export function entry(text: string, more: Omit<MenuEntry, 'label'> = {}): MenuEntry {
  return { label: shortened(plainLine(text), LONGEST_LABEL).replaceAll('&', '&&'), ...more };
}

/** Puts a separator between the groups that are not empty. */
export function sections(...groups: (MenuEntry | false | undefined)[][]): MenuEntry[] {
  return groups
    .map((group) => group.filter((item) => item !== false && item !== undefined))
    .filter((group) => group.length > 0)
    .flatMap((group, index) => (index > 0 ? [{}, ...group] : group));
}

/** "14:05", "Sun 09:00" on another day, or "Dec 20 09:00" in another week. An age would change the menu every minute. */
export function clockTime(at: number, now: number): string {
  const date = new Date(at);
  const day = date.toDateString();
  const otherDay = Math.abs(now - at) < 6 * DAY ? day.slice(0, 4) : day.slice(4, 11);
  return `${day === new Date(now).toDateString() ? '' : otherDay}${date.toTimeString().slice(0, 5)}`;
}
