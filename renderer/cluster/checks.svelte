<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { CheckId, CheckResult } from '../../shared/health.ts';
  import type { ClusterSummary } from '../../shared/window.ts';
  import { checkSections, mergedByReason } from './check-order.ts';
  import Check from './check.svelte';

  interface Props {
    cluster: ClusterSummary;
    checks: readonly CheckResult[];
    requested: CheckId | undefined;
    /** These are the last known checks. */
    old: boolean;
    /** Shown below the failing checks. */
    children: Snippet;
  }

  const { cluster, checks, requested, old, children }: Props = $props();
  const { failing, unknown, passing, skipped } = $derived(checkSections(checks));
</script>

{#snippet section(title: string, count: number, rows: ReturnType<typeof mergedByReason>)}
  {#if count > 0}
    <h2 class="heading">{title} · {count}</h2>
    <div class="card">
      {#each rows as check (check.id)}
        <Check {cluster} {check} members={check.members} failing={false} requested={check.id === requested} />
      {/each}
    </div>
  {/if}
{/snippet}

<div class={{ old }}>
  {#if failing.length > 0}<h2 class="visually-hidden">Failing</h2>{/if}
  {#each failing as check (check.id)}
    <Check {cluster} {check} failing requested={check.id === requested} />
  {/each}
  {@render children()}
  {@render section('Unknown', unknown.length, mergedByReason(unknown))}
  {@render section(old ? 'Passing when last seen' : 'Passing', passing.length, passing)}
  {@render section('Skipped', skipped.length, skipped)}
</div>

<style>
  /* A check that passed some time ago must not look green. */
  .old {
    --healthy: var(--unknown);
  }
</style>
