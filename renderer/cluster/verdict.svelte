<!-- One cluster's status, and what the user can do when it is unknown. -->
<script lang="ts">
  import { statusWords } from '../../shared/health.ts';
  import type { ClusterSummary } from '../../shared/window.ts';
  import { capitalised, grouped, plainLine } from '../../shared/wording.ts';
  import { monitorCommand } from '../commands.ts';
  import CommandButton from '../parts/command-button.svelte';
  import CommandLine from '../parts/command-line.svelte';
  import Icon from '../parts/icon.svelte';
  import Mark from '../parts/mark.svelte';
  import { ui } from '../ui-state.svelte.ts';
  import { ageNote, latencyWords, markOf, PARTIAL_HINT, snoozeWords } from '../vocabulary.ts';

  const { cluster }: { cluster: ClusterSummary } = $props();
  const { context, connection, nodes, version, latencyMs, exportLine } = $derived(cluster);
  const mark = $derived(markOf(cluster));
  const age = $derived(ageNote(cluster, ui.preferences.settings.intervalSeconds, ui.now));
  const snooze = $derived(cluster.snoozes.find(({ finding }) => finding === undefined));
  const facts = $derived(
    [
      nodes && `${grouped(nodes.ready)}/${grouped(nodes.total)} nodes ready`,
      version,
      latencyMs !== undefined && latencyWords(latencyMs),
      cluster.server,
      cluster.label !== cluster.name && cluster.name,
    ].filter((fact) => typeof fact === 'string' && fact !== '') as string[],
  );
</script>

<div class="verdict">
  <Mark state={mark} size={20} decorative />
  <div class="grow words">
    <div class="line">
      <h2>{capitalised(statusWords(cluster))}</h2>
      {#if cluster.partial && cluster.status !== 'unknown'}<span class="tag" title={PARTIAL_HINT}> partial </span>{/if}
      {#if age}<span class="tag">{age}</span>{/if}
      {#if snooze}
        <span class="tag"><Icon name="moon" size={11} />{snoozeWords(snooze, ui.now)}</span>
        <button class="button plain short" onclick={() => ui.act('unsnooze', { context })}>End snooze</button>
      {/if}
    </div>
    <p class="prose">{plainLine((cluster.status === 'unknown' && connection.message) || cluster.summary)}</p>
    <ul class="facts small faint prose">
      {#each facts as fact, index (index)}<li class="one-line" title={plainLine(fact)}>{plainLine(fact)}</li>{/each}
    </ul>
    {#if connection.signIn}
      {const { command, group } = $derived(connection.signIn)}
      <div class="action">
        <CommandLine text={command} />
        <button class="button primary" onclick={() => ui.act('connect', { group }, 'Connecting')}>Connect</button>
      </div>
    {:else if connection.state === 'paused'}
      <div class="action"><CommandButton command={monitorCommand(cluster)} /></div>
    {/if}
    {#if exportLine !== undefined}
      <div class="action">
        <span class="small faint">kubectl does not read this file. To use it:</span>
        <CommandLine text={exportLine} />
      </div>
    {/if}
  </div>
</div>

<style>
  .verdict {
    display: flex;
    gap: 10px;
    padding: 16px var(--gutter) 8px;
  }
  .verdict > :global(svg) {
    margin-top: 2px;
  }
  .words {
    display: grid;
    gap: 2px;
  }
  h2 {
    font-size: 16px;
    line-height: 24px;
  }
  .facts {
    display: flex;
    flex-wrap: wrap;
    gap: 0 16px;
    margin-top: 2px;
  }
  .action {
    display: flex;
    align-items: start;
    gap: 8px;
    margin-top: 8px;

    span {
      padding-top: 5px;
    }
  }
</style>
