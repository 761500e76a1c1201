<script lang="ts">
  import type { NodeRow } from '../../shared/health.ts';
  import { grouped } from '../../shared/wording.ts';
  import SearchField from '../parts/search-field.svelte';
  import Segments from '../parts/segments.svelte';
  import { matching } from '../search.ts';
  import { NODE_STATES, WORST_FIRST, type Grouping, type NodeMark } from './node-layout.ts';
  import NodeMap from './node-map.svelte';
  import NodeSymbol from './node-symbol.svelte';
  import NodeTable from './node-table.svelte';

  const { nodes }: { nodes: readonly NodeRow[] } = $props();
  let by: Grouping = $state('group');
  let query = $state('');
  let only: NodeMark | undefined = $state();

  const counts = $derived(
    WORST_FIRST.map((state) => ({ state, count: nodes.filter((node) => node.state === state).length })),
  );
  const shown = $derived(
    matching(
      nodes.filter(({ state }) => state === (only ?? state)),
      query,
      ({ name, hostname, role, group, zone, version, addresses, state }) =>
        [
          name,
          hostname,
          role,
          group,
          zone,
          version,
          ...addresses,
          NODE_STATES[state].word,
          state.replace('-', ''),
        ].join(' '),
    ),
  );
</script>

<div class="line tools">
  <div class="states grow">
    {#each counts as { state, count } (state)}
      {#if count > 0 || only === state}
        <button
          class="button plain"
          aria-pressed={only === state}
          onclick={() => (only = only === state ? undefined : state)}
        >
          <NodeSymbol {state} />
          {grouped(count)}
          {NODE_STATES[state].word.toLowerCase()}
        </button>
      {/if}
    {/each}
  </div>
  <Segments
    label="Group by"
    value={by}
    choices={[
      ['group', 'Node group'],
      ['zone', 'Zone'],
    ]}
    onchoose={(choice: Grouping) => (by = choice)}
  />
  <div class="filter"><SearchField bind:value={query} label="Filter nodes" /></div>
</div>

{#if shown.length > 0}
  <NodeMap nodes={shown} {by} onpick={(node: NodeRow) => (query = node.name)} />
  <NodeTable nodes={shown} />
{:else}
  <p class="none faint" role="status">No node matches</p>
{/if}

<style>
  .tools {
    align-items: start;
    margin: 12px 0 10px;
  }
  .states {
    display: flex;
    flex-wrap: wrap;
    gap: 2px;

    [aria-pressed='true'] {
      border-color: var(--edge);
      background: var(--selected);
      color: var(--text);
    }
  }
  .filter {
    width: clamp(130px, 20vw, 200px);
  }
  .none {
    padding: 48px;
    text-align: center;
  }
</style>
