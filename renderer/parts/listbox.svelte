<!-- A list whose highlight is moved from a search field, which keeps the focus. -->
<script lang="ts" generics="T">
  import { tick, type Snippet } from 'svelte';
  import { moved } from '../keyboard/cursor.ts';
  import VirtualList from './virtual-list.svelte';

  interface Props {
    id: string;
    label: string;
    items: readonly T[];
    height: number;
    active: number;
    onmove: (item: T) => void;
    onchoose: (item: T) => void;
    option: Snippet<[T]>;
  }

  const { id, label, items, height, active, onmove, onchoose, option }: Props = $props();

  /** The list may be reordered between the press and the release of the button. */
  let pressed: { item: T } | undefined;

  function press(event: MouseEvent, item: T): void {
    event.preventDefault();
    pressed = { item };
  }

  function click(item: T): void {
    onchoose(pressed?.item ?? item);
    pressed = undefined;
  }

  export async function reveal(): Promise<void> {
    await tick();
    document.getElementById(`${id}-${active}`)?.scrollIntoView({ block: 'nearest' });
  }

  export function handleKey(event: KeyboardEvent): void {
    if (event.isComposing || event.ctrlKey || event.metaKey) return;
    const entering = event.key === 'Enter';
    const item = items[entering ? active : (moved(event.key, active, items.length) ?? -1)];
    if (item === undefined) return;
    event.preventDefault();
    if (entering) {
      onchoose(item);
    } else {
      onmove(item);
      void reveal();
    }
  }
</script>

<div {id} role="listbox" aria-label={label} tabindex="-1">
  <VirtualList {items} {height} keep={active}>
    {#snippet row(item: T, index: number)}
      <!-- svelte-ignore a11y_click_events_have_key_events, a11y_interactive_supports_focus (keys go to the search field) -->
      <div
        id="{id}-{index}"
        role="option"
        aria-selected={index === active}
        aria-posinset={index + 1}
        aria-setsize={items.length}
        onmousedown={(event) => press(event, item)}
        onclick={() => click(item)}
      >
        {@render option(item)}
      </div>
    {/snippet}
  </VirtualList>
</div>

<style>
  [role='listbox'] {
    min-height: 0;
    padding: 4px 8px;
    overflow: hidden auto;
  }
  [role='option'] {
    display: grid;
    align-items: center;
    padding: 0 8px;
    border-radius: 6px;
    scroll-margin: 4px;

    &:hover {
      background: var(--hover);
    }
    &[aria-selected='true'] {
      background: var(--selected);
      /* Shows only where the system forces its own colours. */
      outline: 1px solid transparent;
    }
  }
</style>
