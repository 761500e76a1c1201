<script lang="ts">
  import './columns.css';
  import { onMount } from 'svelte';
  import { signInGroups, signInPrompts, type SignInGroup } from '../../shared/sign-ins.ts';
  import type { ClusterSummary, IconState } from '../../shared/window.ts';
  import { grouped, plainLine } from '../../shared/wording.ts';
  import { OPEN_SETTINGS, RECHECK_ALL } from '../commands.ts';
  import Page from '../frame/page.svelte';
  import Capped from '../parts/capped.svelte';
  import CommandButton from '../parts/command-button.svelte';
  import Empty from '../parts/empty.svelte';
  import Icon from '../parts/icon.svelte';
  import Listbox from '../parts/listbox.svelte';
  import Mark from '../parts/mark.svelte';
  import Notice from '../parts/notice.svelte';
  import SearchField from '../parts/search-field.svelte';
  import { matchingClusters } from '../search.ts';
  import { ui } from '../ui-state.svelte.ts';
  import type { MarkState } from '../vocabulary.ts';
  import { columnWidths } from './column-widths.ts';
  import FleetRow from './fleet-row.svelte';
  import SignIn from './sign-in.svelte';
  import Welcome from './welcome.svelte';

  /** The row that folds the unused clusters away. No context has an empty name. */
  const FOLD = { context: '' } as const;
  type Row = ClusterSummary | typeof FOLD;

  const { fleet } = ui;
  const { loaded, clusters, kubeconfig, icon, summary } = $derived(ui.overview);
  const unused = $derived(clusters.filter((cluster) => cluster.unused));
  const rows: readonly Row[] = $derived.by(() => {
    if (fleet.filter.trim()) return matchingClusters(clusters, fleet.filter);
    const used = clusters.filter((cluster) => !cluster.unused);
    if (used.length === 0 || unused.length === 0) return clusters;
    return [...used, FOLD, ...(fleet.unfolded ? unused : [])];
  });
  // When the highlighted cluster leaves the list, no other takes its place: a key meant for it would act on that one.
  const active = $derived(rows.findIndex(({ context }) => context === fleet.chosen));
  const widths = $derived(columnWidths(clusters));

  let field: { focus: () => void } | undefined = $state();
  let list: { handleKey: (event: KeyboardEvent) => void; reveal: () => Promise<void> } | undefined = $state();

  // The highlight starts on the first row, and from then on stays with that cluster.
  $effect.pre(() => {
    fleet.chosen ??= rows[0]?.context;
  });
  $effect(() => {
    const row = rows[active];
    ui.highlighted = row && 'label' in row ? row : undefined;
  });
  $effect(() => field?.focus());
  onMount(() => {
    if (active > 0) void list?.reveal();
  });

  const markOfFleet = (state: IconState): MarkState => (state === 'unknown' || state === 'none' ? 'unknown' : state);

  function filter(text: string): void {
    Object.assign(fleet, { filter: text, chosen: undefined });
    void list?.reveal();
  }

  function choose(row: Row): void {
    fleet.chosen = row.context;
    if (row === FOLD) fleet.unfolded = !fleet.unfolded;
    else ui.go({ view: 'cluster', context: row.context });
  }

  /** Typing and the arrow keys work wherever the focus is. */
  function onkeydown(event: KeyboardEvent): void {
    if (ui.overlay || event.defaultPrevented || event.ctrlKey || event.metaKey) return;
    const arrow = /^Arrow(Up|Down)$/.test(event.key);
    if (arrow || /^\S$/u.test(event.key)) field?.focus();
    if (arrow) list?.handleKey(event);
  }
</script>

<svelte:document {onkeydown} />

<Page>
  {#snippet header()}
    <div class="line grow title">
      {#if clusters.length > 0}<Mark state={markOfFleet(icon)} decorative />{/if}
      <h1 class="one-line" title={plainLine(summary)}>{clusters.length > 0 ? plainLine(summary) : 'Masthead'}</h1>
    </div>
    {#if clusters.length > 0}
      <div class="filter">
        <SearchField
          bind:this={field}
          bind:value={() => fleet.filter, filter}
          label="Filter clusters"
          list={rows.length > 0 ? { id: 'fleet', active } : undefined}
          onkeydown={(event: KeyboardEvent) => list?.handleKey(event)}
        />
      </div>
    {/if}
    <div class="line tools">
      {#if clusters.length > 0}<CommandButton command={RECHECK_ALL} iconOnly />{/if}
      <CommandButton command={OPEN_SETTINGS} iconOnly />
    </div>
  {/snippet}

  {#if !loaded}
    <Empty title="Reading your kubeconfig" symbol={{ state: 'connecting' }} />
  {:else if clusters.length === 0}
    <div class="scroller" style:--headroom="20vh" tabindex="-1" data-focus-fallback><Welcome /></div>
  {:else}
    <div class="banners">
      {#each signInPrompts(clusters) as prompt (prompt)}
        <Notice icon="key" tone="progressing"><span role="status">{plainLine(prompt)}</span></Notice>
      {/each}
      {#each kubeconfig.problems as problem, index (index)}
        <Notice icon="warning" tone="degraded">{plainLine(problem)}</Notice>
      {/each}
      <Capped items={signInGroups(clusters)} first={2} noun="sign-ins">
        {#snippet children(groups: readonly SignInGroup[])}
          {#each groups as signIn (signIn.group)}<SignIn {signIn} />{/each}
        {/snippet}
      </Capped>
    </div>
    {#if rows.length === 0}
      <Empty title="No cluster matches" symbol={{ icon: 'search' }}>
        <p>Try a cluster’s name, a status such as “degraded”, the name of a broken node, or a version.</p>
        <button class="button" onclick={() => filter('')}>Clear the filter</button>
      </Empty>
    {:else}
      <div class="table" style:--name-width="{widths.name}px" style:--nodes-width="{widths.nodes}px">
        <div class="fleet-columns legend faint" aria-hidden="true">
          <span></span>
          <span>Cluster</span>
          <span>Status</span>
          <span class="figure">Nodes</span>
          <span class="figure version">Version</span>
          <span class="figure latency">Latency</span>
          <span>24 hours</span>
        </div>
        <Listbox
          bind:this={list}
          id="fleet"
          label="Clusters"
          items={rows}
          height={36}
          {active}
          onmove={(row: Row) => (fleet.chosen = row.context)}
          onchoose={choose}
        >
          {#snippet option(row: Row)}
            {#if 'label' in row}
              <FleetRow cluster={row} />
            {:else}
              <div class="line fold faint">
                <Icon name={fleet.unfolded ? 'down' : 'forward'} label={fleet.unfolded ? 'Hide' : 'Show'} />
                <span class="soft">{grouped(unused.length)} unknown, not used lately</span>
                <span class="small">These do not affect the tray icon</span>
              </div>
            {/if}
          {/snippet}
        </Listbox>
      </div>
    {/if}
  {/if}
</Page>

<style>
  .title {
    gap: 10px;
    padding-left: 6px;
  }
  .filter {
    width: clamp(150px, 22vw, 220px);
  }
  .tools {
    gap: 2px;
  }
  .banners {
    flex: none;
    max-height: 35vh;
    overflow-y: auto;
  }
  .table {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-height: 0;
  }
  .legend {
    flex: none;
    height: 30px;
    padding: 6px 8px 0 var(--gutter);
    overflow: hidden;
    font-size: 11px;
    font-weight: 500;
    scrollbar-gutter: stable;
  }
  .table :global([role='listbox']) {
    flex: 1;
    padding: 0 0 8px 8px;
    scrollbar-gutter: stable;
  }
  .fold {
    gap: 10px;
  }
</style>
