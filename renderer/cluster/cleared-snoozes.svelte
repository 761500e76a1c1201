<!-- A snooze outlasts its finding, and would silence it if it came back. -->
<script lang="ts">
  import { findingIn, type CheckResult } from '../../shared/health.ts';
  import type { ClusterSummary } from '../../shared/window.ts';
  import { plainLine } from '../../shared/wording.ts';
  import Icon from '../parts/icon.svelte';
  import { ui } from '../ui-state.svelte.ts';
  import { findingSubject, snoozeWords } from '../vocabulary.ts';

  const { cluster, checks }: { cluster: ClusterSummary; checks: CheckResult[] } = $props();
  const cleared = $derived(
    cluster.snoozes.flatMap(({ finding, ...snooze }) =>
      finding === undefined || findingIn({ checks }, finding) ? [] : [{ ...snooze, finding }],
    ),
  );
</script>

{#if cleared.length > 0}
  <h2 class="heading">Snoozed findings that have cleared · {cleared.length}</h2>
  <ul class="card">
    {#each cleared as snooze (`${snooze.context} ${snooze.finding}`)}
      {const { kind, name } = $derived(findingSubject(plainLine(snooze.finding)))}
      <li class="line">
        <span class="line faint"><Icon name="moon" /></span>
        <span class="grow prose"><span class="faint">{kind}</span> {name}</span>
        <span class="small faint">{snoozeWords(snooze, ui.now)}</span>
        <button
          class="button short"
          aria-label="End snooze of {kind} {name}"
          onclick={() => ui.act('unsnooze', { context: cluster.context, finding: snooze.finding })}
        >
          End snooze
        </button>
      </li>
    {/each}
  </ul>
{/if}

<style>
  li {
    gap: 10px;
    padding: 6px 12px;

    &:not(:first-child) {
      border-top: 1px solid var(--line);
    }
  }
</style>
