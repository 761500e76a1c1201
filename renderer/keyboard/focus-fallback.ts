/** These only take typing or scrolling, so a key that was meant for the removed control does no harm. */
const FALLBACK = '[data-filter], [data-focus-fallback]';

/** When the focused control is removed, moves the focus to the nearest fallback. It would drop to the page. */
export function keepFocus(): void {
  let path: Element[] = [];
  document.addEventListener('focusin', (event) => {
    path = event.composedPath().filter((target) => target instanceof Element);
  });
  new MutationObserver(() => {
    if (document.activeElement !== document.body || path[0]?.isConnected) return;
    const nearest = path.find((element) => element.isConnected && element.querySelector(FALLBACK));
    nearest?.querySelector<HTMLElement>(FALLBACK)?.focus({ preventScroll: true });
  }).observe(document.body, { childList: true, subtree: true });
}
