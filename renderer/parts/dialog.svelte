<script lang="ts">
  import type { Snippet } from 'svelte';

  interface Props {
    label: string;
    width: number;
    onclose: () => void;
    children: Snippet;
  }

  const { label, width, onclose, children }: Props = $props();

  function modal(dialog: HTMLDialogElement): () => void {
    const opener = document.activeElement;
    dialog.showModal();
    // A dialog that is removed, and not closed, does not hand the focus back by itself.
    return () => {
      if (opener instanceof HTMLElement) opener.focus({ preventScroll: true });
    };
  }

  /** Not `closedby="any"`, under which the second half of a double click dismisses what the first half opened. */
  function dismissFromOutside(event: MouseEvent & { currentTarget: HTMLElement }): void {
    const { left, right, top, bottom } = event.currentTarget.getBoundingClientRect();
    if (event.x >= left && event.x <= right && event.y >= top && event.y <= bottom) return;
    event.preventDefault();
    if (event.detail === 1) onclose();
  }
</script>

<!-- Not `close`, which comes later, and would dismiss a dialog that was opened in the meantime. -->
<dialog
  class="floating"
  aria-label={label}
  style:width="{width}px"
  oncancel={onclose}
  onmousedown={dismissFromOutside}
  {@attach modal}
>
  {@render children()}
</dialog>

<style>
  dialog {
    max-width: calc(100vw - 48px);
    max-height: calc(88vh - 24px);
    margin: 12vh auto auto;
    padding: 0;
    outline: none;
    animation: appear 90ms ease-out;
  }
  dialog::backdrop {
    background: light-dark(#1b1c2026, #00000066);
  }
  @keyframes appear {
    from {
      translate: 0 -4px;
    }
  }
</style>
