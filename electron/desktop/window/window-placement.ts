export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

const POPOVER = { width: 760, height: 580 };
const GAP = 8;

const within = (value: number, least: number, most: number): number =>
  Math.round(Math.max(least, Math.min(value, most)));

/** Beside the icon, on whichever edge the menu bar or taskbar is, and wholly inside the work area. */
export function popoverBounds(icon: Box, workArea: Box): Box {
  const width = Math.min(POPOVER.width, workArea.width - 2 * GAP);
  const height = Math.min(POPOVER.height, workArea.height - 2 * GAP);
  const [left, right] = [workArea.x + GAP, workArea.x + workArea.width - GAP - width];
  const [top, bottom] = [workArea.y + GAP, workArea.y + workArea.height - GAP - height];
  // An icon that is hidden, behind a notch or in an overflow, may have no size.
  if (icon.width === 0)
    return { x: within((left + right) / 2, left, right), y: within((top + bottom) / 2, top, bottom), width, height };

  const [x, y] = [icon.x + icon.width / 2, icon.y + icon.height / 2];
  const onSide = x < workArea.x || x > workArea.x + workArea.width;
  const aboveOrBelow = y < workArea.y + workArea.height / 2 ? icon.y + icon.height + GAP : icon.y - GAP - height;
  return {
    x: within(x - width / 2, left, right),
    y: within(onSide ? y - height / 2 : aboveOrBelow, top, bottom),
    width,
    height,
  };
}
