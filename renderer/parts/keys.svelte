<script lang="ts">
  import { keyCaps } from '../keyboard/accelerator.ts';
  import { ui } from '../ui-state.svelte.ts';

  const { keys }: { keys: string } = $props();
</script>

<span>
  {#each keyCaps(keys, ui.mac) as cap, index (index)}<kbd>{cap}</kbd>{/each}
</span>

<style>
  span {
    display: inline-flex;
    flex: none;
    gap: 2px;
  }
  kbd {
    min-width: 18px;
    padding: 0 4px;
    border-radius: 4px;
    box-shadow: inset 0 0 0 1px var(--edge);
    color: var(--faint);
    font: inherit;
    font-size: 11px;
    font-weight: 500;
    line-height: 18px;
    text-align: center;
  }
</style>
