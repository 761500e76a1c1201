<script lang="ts">
  import { untrack } from 'svelte';
  import type { Finding } from '../../shared/health.ts';
  import { grouped, messageOf, plainLine } from '../../shared/wording.ts';
  import { bridge } from '../bridge.ts';
  import { session } from '../session.svelte.ts';
  import { ago } from '../vocabulary.ts';

  const { context, finding }: { context: string; finding: Finding } = $props();

  // Asked once, on opening: every snapshot brings a new copy of the finding.
  const events = untrack(() => bridge.call('warningEvents', { context, finding: finding.id }));
</script>

<div class="small">
  {#await events}
    <p class="faint">Looking for warning events…</p>
  {:then found}
    {#if found.length === 0}
      <p class="faint">No recent warning events</p>
    {:else}
      <ul aria-label="Warning events">
        {#each found as { reason, message, count, lastSeen }, index (index)}
          <li>
            <span class="prose grow soft"><strong>{plainLine(reason)}</strong> {plainLine(message)}</span>
            <span class="number faint">
              {[count > 1 && `${grouped(count)}×`, lastSeen && ago(Date.parse(lastSeen), session.now)]
                .filter(Boolean)
                .join(' · ')}
            </span>
          </li>
        {/each}
      </ul>
    {/if}
  {:catch error}
    <p class="faint prose">Warning events could not be read: {plainLine(messageOf(error))}</p>
  {/await}
</div>

<style>
  ul {
    display: grid;
    gap: 4px;
    padding-left: 10px;
    border-left: 2px solid var(--edge);
  }
  li {
    display: flex;
    gap: 16px;
  }
  strong {
    margin-right: 4px;
    font-weight: 500;
    color: var(--text);
  }
</style>
