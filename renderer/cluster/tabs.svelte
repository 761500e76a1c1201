<script lang="ts">
  import { showTab } from '../commands.ts';
  import { ui, TABS, type Tab } from '../ui-state.svelte.ts';

  const TITLES: Record<Tab, string> = { checks: 'Checks', nodes: 'Nodes', timeline: 'Timeline' };

  const { context, counts }: { context: string; counts: Record<Tab, string> } = $props();
  const { tab } = $derived(ui);

  function arrows(event: KeyboardEvent): void {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const next = step && TABS.at((TABS.indexOf(tab) + step) % TABS.length);
    if (!next) return;
    event.preventDefault();
    void showTab(context, next);
  }
</script>

<div role="tablist" aria-label="Cluster">
  {#each TABS as name (name)}
    <button
      id="tab-{name}"
      role="tab"
      aria-selected={name === tab}
      aria-controls="panel"
      tabindex={name === tab ? 0 : -1}
      onclick={() => (ui.tab = name)}
      onkeydown={arrows}
    >
      {TITLES[name]}
      {#if counts[name]}<span class="small faint">{counts[name]}</span>{/if}
    </button>
  {/each}
</div>

<style>
  div {
    position: sticky;
    top: 0;
    z-index: 1;
    display: flex;
    gap: 4px;
    padding: 0 8px;
    border-bottom: 1px solid var(--line);
    background: var(--page);
  }
  button {
    position: relative;
    height: 36px;
    padding: 0 8px;
    color: var(--faint);
    font-weight: 500;
    outline: none;

    &:focus-visible::before {
      content: '';
      position: absolute;
      inset: 6px 1px;
      border-radius: 6px;
      outline: 1px solid var(--accent);
    }
    &:hover,
    &[aria-selected='true'] {
      color: var(--text);
    }
    &[aria-selected='true']::after {
      content: '';
      position: absolute;
      inset: auto 8px -1px;
      border-top: 2px solid var(--text);
    }
  }
  span {
    margin-left: 2px;
    font-weight: 400;
  }
</style>
