<script lang="ts">
  import { untrack } from 'svelte';
  import type { WarningEvent } from '../../shared/fleet.ts';
  import { grouped, messageOf, plainLine } from '../../shared/wording.ts';
  import { bridge } from '../bridge.ts';
  import { ui } from '../ui-state.svelte.ts';
  import { ago } from '../vocabulary.ts';
  import { keepRefreshing } from './refresh.ts';

  const { context, finding }: { context: string; finding: string } = $props();
  let visibilityState: DocumentVisibilityState = $state(document.visibilityState);
  /** The last answer stays while the next is awaited, and when that fails. */
  let events: WarningEvent[] | undefined = $state.raw();
  let error: string | undefined = $state();

  async function read(): Promise<boolean> {
    try {
      events = await bridge.call('warningEvents', { context, finding });
      error = undefined;
    } catch (cause) {
      error = messageOf(cause);
    }
    return error === undefined;
  }

  // Untracked, because every snapshot brings a new copy of the finding and would start a read.
  $effect(() => (visibilityState === 'visible' ? untrack(() => keepRefreshing(read)) : undefined));
</script>

<svelte:document bind:visibilityState />

<div class="small">
  {#if events?.length}
    <ul aria-label="Warning events">
      {#each events as { reason, message, count, lastSeen }, index (index)}
        <li>
          <span class="prose grow soft"><strong>{plainLine(reason)}</strong> {plainLine(message)}</span>
          <span class="number faint">
            {[count > 1 && `${grouped(count)}×`, lastSeen && ago(Date.parse(lastSeen), ui.now)]
              .filter(Boolean)
              .join(' · ')}
          </span>
        </li>
      {/each}
    </ul>
  {:else if !error}
    <p class="faint">{events ? 'No recent warning events' : 'Reading warning events…'}</p>
  {/if}
  {#if error}<p class="faint prose">Cannot read warning events: {plainLine(error)}</p>{/if}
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
