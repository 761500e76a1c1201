<script lang="ts">
  import { untrack } from 'svelte';
  import type { Finding } from '../../shared/health.ts';
  import { duration } from '../../shared/time.ts';
  import type { ClusterSummary } from '../../shared/window.ts';
  import { plainLine } from '../../shared/wording.ts';
  import { snoozeCommands } from '../commands.ts';
  import CommandLine from '../parts/command-line.svelte';
  import Icon from '../parts/icon.svelte';
  import Mark from '../parts/mark.svelte';
  import Menu from '../parts/menu.svelte';
  import { ui } from '../ui-state.svelte.ts';
  import { ago, calendarDay, clockTime, snoozeWords } from '../vocabulary.ts';
  import WarningEvents from './warning-events.svelte';

  interface Props {
    cluster: ClusterSummary;
    finding: Finding;
    startsOpen: boolean;
  }

  const { cluster, finding, startsOpen }: Props = $props();
  let open = $state(untrack(() => startsOpen));

  const snooze = $derived(cluster.snoozes.find((candidate) => candidate.finding === finding.id));
  const since = $derived(Date.parse(finding.since ?? ''));
  const lastSeen = $derived(Date.parse(finding.lastSeen ?? ''));
</script>

<li>
  <button class="head" aria-expanded={open} onclick={() => (open = !open)}>
    <span class="edge"><Mark state={finding.level} size={14} /></span>
    <span class="what grow">
      <span class="faint">{plainLine(finding.kind)}</span>
      <strong>{plainLine(finding.namespace ? `${finding.namespace}/${finding.name}` : finding.name)}</strong>
      <span class="small faint reason">{plainLine(finding.reason)}</span>
    </span>
    {#if snooze}<span class="tag"><Icon name="moon" size={11} />{snoozeWords(snooze, ui.now)}</span>{/if}
    {#if !Number.isNaN(lastSeen)}
      <time class="tag" datetime={finding.lastSeen} title="Masthead cannot read this now, so it may have changed">
        <Icon name="clock" size={11} />last seen {ago(lastSeen, ui.now)}
      </time>
    {:else if !Number.isNaN(since)}
      <time class="number faint" datetime={finding.since} title="Since {calendarDay(since)}, {clockTime(since)}">
        for {duration(ui.now - since)}
      </time>
    {/if}
    <span class="edge faint"><Icon name={open ? 'down' : 'forward'} size={14} /></span>
  </button>
  <div class="body">
    <p class="soft prose">{plainLine(finding.message)}</p>
    {#if open}
      {#if cluster.connection.state === 'connected'}<WarningEvents
          context={cluster.context}
          finding={finding.id}
        />{/if}
      <div class="actions">
        <CommandLine text={finding.command} />
        <Menu
          label={snooze ? 'Snoozed' : 'Snooze'}
          icon="moon"
          commands={snoozeCommands({ context: cluster.context, finding: finding.id }, cluster.snoozes)}
        />
      </div>
    {/if}
  </div>
</li>

<style>
  li {
    border-top: 1px solid var(--line);
  }
  .head {
    display: flex;
    align-items: start;
    gap: 10px;
    width: 100%;
    padding: 9px 12px 1px;
    border-radius: 6px;
    outline-offset: -2px;
  }
  .edge {
    display: grid;
    flex: none;
    place-items: center;
    width: 16px;
    height: 20px;
    border-radius: 4px;
  }
  .head:hover .edge:last-child {
    background: var(--selected);
  }
  .what {
    overflow-wrap: anywhere;
  }
  strong {
    font-weight: 500;
  }
  .reason {
    margin-left: 6px;
  }
  .tag {
    margin-top: 1px;
  }
  .number {
    font-size: 12px;
  }
  .body {
    display: grid;
    gap: 8px;
    padding: 0 12px 10px 38px;
  }
  .actions {
    display: flex;
    gap: 8px;
    margin-bottom: 2px;
  }
</style>
