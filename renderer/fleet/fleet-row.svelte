<script lang="ts">
  import type { ClusterSummary } from '../../shared/window.ts';
  import { grouped, plainLine } from '../../shared/wording.ts';
  import ClusterTags from '../parts/cluster-tags.svelte';
  import Mark from '../parts/mark.svelte';
  import Name from '../parts/name.svelte';
  import Strip from '../parts/strip.svelte';
  import { ui } from '../ui-state.svelte.ts';
  import { ageNote, latencyWords, markOf, PARTIAL_HINT, shortVersion } from '../vocabulary.ts';

  const { cluster }: { cluster: ClusterSummary } = $props();
  const { nodes, version, latencyMs, status } = $derived(cluster);
  const measured = $derived(nodes !== undefined || (status !== 'unknown' && latencyMs !== undefined));
  const cause = $derived(plainLine(cluster.summary));
  const age = $derived(ageNote(cluster, ui.preferences.settings.intervalSeconds, ui.now));
</script>

<div class="fleet-columns">
  <Mark state={markOf(cluster)} />
  <div class="line name"><Name text={cluster.label} /><ClusterTags {cluster} /></div>
  <div class={['line', !nodes && (measured ? 'wide' : 'widest')]}>
    <span class={['one-line', status === 'healthy' || status === 'unknown' ? 'faint' : 'cause']} title={cause}>
      {cause}
    </span>
    {#if cluster.partial && status !== 'unknown'}<span class="tag" title={PARTIAL_HINT}> partial </span>{/if}
    {#if age}<span class="tag age">{age}</span>{/if}
  </div>
  {#if nodes}
    <span class={['figure', nodes.ready < nodes.total && 'cause']}>
      {grouped(nodes.ready)}<span class="faint">/{grouped(nodes.total)}</span>
      <span class="visually-hidden">nodes ready</span>
    </span>
  {/if}
  {#if measured}<span class="figure version one-line" title={plainLine(version ?? '')}>
      {plainLine(shortVersion(version ?? ''))}
    </span>
    <span class="figure latency">{latencyMs === undefined ? '' : latencyWords(latencyMs)}</span>{/if}
  <div class="strip"><Strip spans={cluster.strip} bars={24} /></div>
</div>

<style>
  .name {
    gap: 6px;
    font-weight: 500;
  }
  .wide {
    grid-column: span 2;
  }
  .widest {
    grid-column: 3 / -2;
  }
  .figure {
    color: var(--faint);
    font-size: 12px;
    font-variant-numeric: tabular-nums;
    white-space: nowrap;
  }
  .age {
    margin-left: auto;
  }
  .strip {
    margin-top: -6px;
  }
  .cause {
    color: var(--text);
  }
</style>
