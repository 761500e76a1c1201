<script lang="ts">
  import type { NodeRow } from '../../shared/health.ts';
  import { plainLine } from '../../shared/wording.ts';
  import Icon from '../parts/icon.svelte';
  import Name from '../parts/name.svelte';
  import VirtualList from '../parts/virtual-list.svelte';
  import { shortVersion } from '../vocabulary.ts';
  import { NODE_STATES, sortedNodes, type NodeColumn } from './node-layout.ts';
  import NodeSymbol from './node-symbol.svelte';

  const COLUMNS: [NodeColumn, string][] = [
    ['name', 'Name'],
    ['state', 'State'],
    ['role', 'Role'],
    ['group', 'Node group'],
    ['zone', 'Zone'],
    ['addresses', 'Address'],
    ['version', 'Version'],
  ];

  const { nodes }: { nodes: readonly NodeRow[] } = $props();
  let order: { by: NodeColumn; descending: boolean } = $state.raw({ by: 'state', descending: false });
</script>

{#snippet cell(column: NodeColumn, text: string | undefined, whole: string | undefined = text)}
  <span role="cell" class="one-line soft {column}" title={plainLine(whole ?? '')}>{plainLine(text || '–')}</span>
{/snippet}

<div role="table" aria-label="Nodes" aria-rowcount={nodes.length + 1}>
  <div role="row" class="top faint" aria-rowindex={1}>
    {#each COLUMNS as [column, title] (column)}
      {const sorted = $derived(order.by === column)}
      <span
        role="columnheader"
        class={column}
        aria-sort={sorted ? (order.descending ? 'descending' : 'ascending') : undefined}
      >
        <button onclick={() => (order = { by: column, descending: sorted && !order.descending })}>
          {title}{#if sorted}<Icon name={order.descending ? 'down' : 'up'} size={12} />{/if}
        </button>
      </span>
    {/each}
  </div>
  <VirtualList items={sortedNodes(nodes, order.by, order.descending)} height={30}>
    {#snippet row(node: NodeRow, index: number)}
      <div role="row" class="small prose" aria-rowindex={index + 2}>
        <span role="cell"><Name text={node.name} /></span>
        <span role="cell" class="line"><NodeSymbol state={node.state} />{NODE_STATES[node.state].word}</span>
        {@render cell('role', node.role)}
        {@render cell('group', node.group)}
        {@render cell('zone', node.zone)}
        {@render cell('addresses', node.addresses[0], [...node.addresses, node.hostname].join(', '))}
        {@render cell('version', shortVersion(node.version), node.version)}
      </div>
    {/snippet}
  </VirtualList>
</div>

<style>
  [role='row'] {
    display: grid;
    grid-template-columns: 2.4fr 84px 84px 1fr 1fr 104px 60px;
    align-items: center;
    column-gap: 12px;
    padding: 0 13px;
    border-bottom: 1px solid var(--line);
  }
  .top {
    position: sticky;
    top: 37px;
    z-index: 1;
    margin-top: 8px;
    background: var(--page);
    font-size: 11px;
    font-weight: 500;
  }
  button {
    display: flex;
    align-items: center;
    gap: 2px;
    height: 30px;
    outline-offset: -2px;
  }
  .addresses,
  .version {
    font-variant-numeric: tabular-nums;
  }
  @media (width < 860px) {
    [role='row'] {
      grid-template-columns: 2fr 84px 1fr 1fr 56px;
    }
    .role,
    .addresses {
      display: none;
    }
  }
</style>
