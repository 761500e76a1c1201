<!-- Rows of one height, of which only those near the viewport exist. It works inside any scroller. -->
<script lang="ts" generics="T">
  import type { Snippet } from 'svelte';

  interface Props {
    items: readonly T[];
    height: number;
    /** A row that exists wherever it is. */
    keep?: number;
    row: Snippet<[T, number]>;
  }

  const SPARE_ROWS = 6;

  const { items, height, keep, row }: Props = $props();
  let box: HTMLElement;
  let above = $state(0);
  let viewport = $state(window.innerHeight);

  const shown = $derived.by(() => {
    const count = Math.ceil(viewport / height) + 2 * SPARE_ROWS;
    const first = Math.max(0, Math.min(above - SPARE_ROWS, items.length - count));
    const indexes = Array.from({ length: count }, (_, offset) => first + offset);
    return keep === undefined || indexes.includes(keep) ? indexes : [...indexes, keep];
  });

  function measure(): void {
    above = Math.floor(-box.getBoundingClientRect().top / height);
  }
</script>

<svelte:window bind:innerHeight={viewport} onscrollcapture={measure} />

<div class="box" bind:this={box} style:height="{items.length * height}px">
  {#each shown as index (index)}
    {const item = $derived(items[index])}
    {#if item !== undefined}
      <div class="slot" style:top="{index * height}px" style:height="{height}px">{@render row(item, index)}</div>
    {/if}
  {/each}
</div>

<style>
  .box {
    position: relative;
    overflow-anchor: none;
  }
  .slot {
    position: absolute;
    inset-inline: 0;
    display: grid;
  }
</style>
