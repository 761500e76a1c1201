/** The first click may remove a row or open a page, and so put another control under the pointer. */

const CONTROL = 'button, label, input, [role=option]';
/** Controls that stay in place, and on which a second click only takes back the first. */
const TOGGLE = 'label, input, [aria-expanded], [aria-pressed], [aria-haspopup], [role=switch]';

function swallow(event: Event): void {
  event.preventDefault();
  event.stopPropagation();
}

/** Makes a double click, or an Enter key that is held down, act once. */
export function ignoreRepeats(): void {
  let first: Element | null = null;

  function onmouse(event: MouseEvent): void {
    const control = event.target instanceof Element ? event.target.closest(CONTROL) : null;
    // A click on a label is followed by one on its control.
    const owner = control?.closest('label') ?? control;
    if (event.detail <= 1) first = owner;
    else if (owner && !(owner === first && owner.matches(TOGGLE))) swallow(event);
  }

  function onkeydown(event: KeyboardEvent): void {
    if (event.repeat && event.key === 'Enter' && !(event.target instanceof HTMLTextAreaElement)) swallow(event);
  }

  // The press would move the focus.
  window.addEventListener('mousedown', onmouse, { capture: true });
  window.addEventListener('click', onmouse, { capture: true });
  window.addEventListener('keydown', onkeydown, { capture: true });
}
