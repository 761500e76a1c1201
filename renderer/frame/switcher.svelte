<script lang="ts">
  import type { ClusterSummary } from '../../shared/window.ts';
  import { plainLine } from '../../shared/wording.ts';
  import { appCommands, clusterCommands, useCommand, type Command } from '../commands.ts';
  import { accelerator } from '../keyboard/accelerator.ts';
  import { SHORTCUTS } from '../keyboard/shortcuts.ts';
  import ClusterTags from '../parts/cluster-tags.svelte';
  import Dialog from '../parts/dialog.svelte';
  import Icon from '../parts/icon.svelte';
  import Keys from '../parts/keys.svelte';
  import Listbox from '../parts/listbox.svelte';
  import Mark from '../parts/mark.svelte';
  import Name from '../parts/name.svelte';
  import SearchField from '../parts/search-field.svelte';
  import { matching, matchingClusters, namedClusters } from '../search.ts';
  import { ui } from '../ui-state.svelte.ts';
  import { markOf } from '../vocabulary.ts';

  type Entry = { cluster: ClusterSummary } | { command: Command; on?: string };

  // Taken once, so that nothing moves between seeing a line and pressing Enter on it.
  const { selectedCluster, overview } = ui;
  const commands = [
    ...(selectedCluster
      ? clusterCommands(selectedCluster).map((command) => ({ command, on: selectedCluster.label }))
      : []),
    ...appCommands().map((command) => ({ command })),
  ];

  let query = $state('');
  let list: { handleKey: (event: KeyboardEvent) => void; reveal: () => Promise<void> } | undefined = $state();

  const entries: Entry[] = $derived.by(() => {
    const named = namedClusters(overview.clusters, query);
    const others = matchingClusters(overview.clusters, query).slice(named.length);
    return [
      ...named.map((cluster) => ({ cluster })),
      ...matching(commands, query, ({ command }) => command.title),
      ...others.map((cluster) => ({ cluster })),
    ];
  });
  let chosen: Entry | undefined = $derived(entries[0]);
  const active = $derived(chosen ? entries.indexOf(chosen) : -1);

  $effect(() => {
    if (entries.length > 0) void list?.reveal();
  });

  function close(): void {
    ui.overlay = undefined;
  }

  function choose(entry: Entry): void {
    close();
    if ('cluster' in entry) ui.go({ view: 'cluster', context: entry.cluster.context });
    else entry.command.run();
  }

  function onkeydown(event: KeyboardEvent): void {
    const keys = accelerator(event, ui.mac);
    const use = keys === SHORTCUTS.use.keys && chosen && 'cluster' in chosen && useCommand(chosen.cluster);
    if (use || keys === SHORTCUTS.switcher.keys) {
      event.preventDefault();
      close();
      if (use) use.run();
    } else {
      list?.handleKey(event);
    }
  }
</script>

<Dialog label="Quick switcher" width={560} onclose={close}>
  <SearchField
    bind:value={query}
    label="Go to a cluster or run a command"
    list={entries.length > 0 ? { id: 'switcher', active } : undefined}
    bare
    {onkeydown}
  />
  {#if entries.length > 0}
    <Listbox
      bind:this={list}
      id="switcher"
      label="Clusters and commands"
      items={entries}
      height={34}
      {active}
      onmove={(entry: Entry) => (chosen = entry)}
      onchoose={choose}
    >
      {#snippet option(entry: Entry)}
        <div class="line">
          {#if 'cluster' in entry}
            <Mark state={markOf(entry.cluster)} />
            <Name text={entry.cluster.label} />
            <ClusterTags cluster={entry.cluster} />
            <span class="grow one-line small faint cause">{plainLine(entry.cluster.summary)}</span>
          {:else}
            <span class="line faint"><Icon name={entry.command.icon} /></span>
            <span class="number">{entry.command.title}</span>
            <span class="grow one-line small faint">{plainLine(entry.on ?? '')}</span>
            {#if entry.command.keys}<Keys keys={entry.command.keys} />{/if}
          {/if}
        </div>
      {/snippet}
    </Listbox>
  {:else}
    <p class="none faint" role="status">No cluster or command matches</p>
  {/if}
  <div class="hints line small faint">
    {#if chosen && 'cluster' in chosen}
      <Keys keys="Enter" /> <span>Open</span>
      <Keys keys={SHORTCUTS.use.keys} /> <span>{useCommand(chosen.cluster)?.title ?? 'Already in use'}</span>
    {:else if chosen}
      <Keys keys="Enter" /> <span>Run</span>
    {/if}
    <span class="grow"></span>
    <Keys keys="Esc" /> Close
  </div>
</Dialog>

<style>
  :global(#switcher) {
    max-height: min(314px, 56vh);
  }
  .cause {
    text-align: end;
  }
  .none {
    padding: 28px;
    text-align: center;
  }
  .hints {
    gap: 6px;
    height: 36px;
    padding: 0 16px;
    border-top: 1px solid var(--line);

    span {
      margin-right: 10px;
    }
  }
</style>
