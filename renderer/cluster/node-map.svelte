<script lang="ts">
  import type { NodeRow } from '../../shared/health.ts';
  import { grouped, plainLine } from '../../shared/wording.ts';
  import Capped from '../parts/capped.svelte';
  import Name from '../parts/name.svelte';
  import {
    cellsPath,
    gridFor,
    NODE_STATES,
    nodeAt,
    nodeGroups,
    WORST_FIRST,
    type Grouping,
    type NodeGroup,
  } from './node-layout.ts';
  import NodeSymbol from './node-symbol.svelte';

  interface Props {
    nodes: readonly NodeRow[];
    by: Grouping;
    onpick: (node: NodeRow) => void;
  }

  const { nodes, by, onpick }: Props = $props();
  let width = $state(0);
  let pointed: { node: NodeRow; x: number; y: number } | undefined = $state.raw();

  const groups = $derived(nodeGroups(nodes, by));
  const captionWidth = $derived(Math.round(Math.min(200, width / 4)));
  const grid = $derived(gridFor(nodes.length, width - captionWidth));

  function point({ offsetX, offsetY, clientX, clientY }: PointerEvent, group: NodeGroup): void {
    const node = nodeAt(group.nodes, offsetX, offsetY, grid);
    pointed = node && { node, x: Math.min(clientX, window.innerWidth - 320), y: clientY };
  }
</script>

<div class="card">
  <div bind:clientWidth={width}>
    <Capped items={width > 0 ? groups : []} first={12} noun={by === 'zone' ? 'zones' : 'groups'}>
      {#snippet children(shown: readonly NodeGroup[])}
        {#each shown as group (group.name)}
          <div class="group">
            <div class="caption line small" style:width="{captionWidth}px">
              <span class="grow"><Name text={group.name} /></span>
              <span class="number faint">{grouped(group.ready)}/{grouped(group.nodes.length)}</span>
            </div>
            <svg
              width={grid.columns * grid.pitch}
              height={Math.ceil(group.nodes.length / grid.columns) * grid.pitch}
              role="img"
              aria-label="{plainLine(group.name)}: {group.ready} of {group.nodes.length} ready"
              onpointermove={(event) => point(event, group)}
              onpointerleave={() => (pointed = undefined)}
              onpointerup={() => pointed && onpick(pointed.node)}
            >
              {#each WORST_FIRST as state (state)}
                <path data-tone={NODE_STATES[state].tone} d={cellsPath(group.nodes, state, grid)} />
              {/each}
            </svg>
          </div>
        {/each}
      {/snippet}
    </Capped>
  </div>
</div>

{#if pointed}
  <div class="tip floating line small" style:left="{pointed.x}px" style:top="{pointed.y + 16}px">
    <NodeSymbol state={pointed.node.state} />
    <Name text={pointed.node.name} />
    <span class="faint">{NODE_STATES[pointed.node.state].word}</span>
  </div>
{/if}

<style>
  .card {
    padding: 8px 12px;
  }
  .group {
    display: flex;
    align-items: start;
    padding: 3px 0;
  }
  .caption {
    flex: none;
    padding-right: 16px;
  }
  svg {
    margin-top: 2px;
  }
  path {
    fill: var(--tone);
    pointer-events: none;
  }
  [data-tone='healthy'] {
    opacity: 0.6;
  }
  .tip {
    position: fixed;
    z-index: 2;
    max-width: 310px;
    padding: 4px 8px;
    border-radius: 6px;
    pointer-events: none;

    span {
      flex: none;
    }
  }
</style>
