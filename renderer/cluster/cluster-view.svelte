<script lang="ts">
  import { onMount, tick, untrack } from 'svelte';
  import type { ClusterDetail, Route } from '../../shared/window.ts';
  import { grouped } from '../../shared/wording.ts';
  import { bridge } from '../bridge.ts';
  import { GO_BACK, recheckCommand, reportCommand, moreCommands, useCommand } from '../commands.ts';
  import Page from '../frame/page.svelte';
  import ClusterTags from '../parts/cluster-tags.svelte';
  import CommandButton from '../parts/command-button.svelte';
  import Empty from '../parts/empty.svelte';
  import Icon from '../parts/icon.svelte';
  import Menu from '../parts/menu.svelte';
  import Name from '../parts/name.svelte';
  import { ui } from '../ui-state.svelte.ts';
  import { ago } from '../vocabulary.ts';
  import Checks from './checks.svelte';
  import ClearedSnoozes from './cleared-snoozes.svelte';
  import Nodes from './nodes.svelte';
  import Tabs from './tabs.svelte';
  import Timeline from './timeline.svelte';
  import Verdict from './verdict.svelte';

  const { route }: { route: Extract<Route, { view: 'cluster' }> } = $props();
  // The view is made anew for each context.
  const context = untrack(() => route.context);

  let detail: ClusterDetail | undefined = $state.raw();
  let scroller: HTMLElement | undefined = $state();

  const cluster = $derived(ui.cluster(context));
  const { tab } = $derived(ui);
  const listed = $derived(cluster !== undefined);
  const arrived = $derived(detail !== undefined);
  const disconnected = $derived(cluster?.connection.state !== 'connected');

  function take(next: ClusterDetail | undefined): void {
    if (next?.context === context) detail = next;
  }

  onMount(() => bridge.on('detail', take));

  $effect(() => {
    if (!listed) return;
    bridge.call('show', { context }).then(take, (error: unknown) => ui.fail(error));
    return () => void bridge.call('show', {});
  });

  $effect(() => scroller?.focus());

  $effect(() => {
    const { check } = route;
    if (!check || !arrived) return;
    ui.tab = 'checks';
    void tick().then(() => {
      const section = document.getElementById(`check-${check}`);
      section?.scrollIntoView({ block: 'nearest' });
      section?.focus({ preventScroll: true });
    });
  });
</script>

<Page>
  {#snippet header()}
    <div class="line grow title">
      <CommandButton command={GO_BACK} iconOnly />
      <h1><Name text={cluster?.label ?? context} /></h1>
      {#if cluster}<ClusterTags {cluster} />{/if}
    </div>
    {#if cluster}
      {const use = $derived(useCommand(cluster))}
      {#if use}<CommandButton command={use} />{/if}
      <div class="line tools">
        <CommandButton command={recheckCommand(cluster)} iconOnly />
        <CommandButton command={reportCommand(cluster)} iconOnly />
        <Menu label="More actions" icon="more" iconOnly commands={moreCommands(cluster)} />
      </div>
    {/if}
  {/snippet}

  {#if cluster}
    <div class="scroller" bind:this={scroller} tabindex="-1" data-focus-fallback>
      <Verdict {cluster} />
      <Tabs
        {context}
        counts={{
          checks: cluster.failing.length > 0 ? `${cluster.failing.length} failing` : '',
          nodes: detail?.nodes.length ? grouped(detail.nodes.length) : '',
          timeline: '',
        }}
      />
      <div id="panel" class="panel" role="tabpanel" aria-labelledby="tab-{tab}" aria-busy={!detail}>
        {#if detail}
          {const { checks, checksAsOf, nodes, timeline } = $derived(detail)}
          {const hasResults = $derived(checks.some(({ status }) => status !== 'unknown' && status !== 'skipped'))}
          {#if checksAsOf !== undefined && (tab === 'checks' ? hasResults : tab === 'nodes' && nodes.length > 0)}
            <p class="line card old soft">
              <Icon name="clock" />
              <span>
                <strong>Last seen {ago(checksAsOf, ui.now)}.</strong> Anything below may have changed since.
              </span>
            </p>
          {/if}
          {#if tab === 'checks'}
            {#if disconnected && !hasResults}
              <ClearedSnoozes {cluster} {checks} />
              <Empty title="No checks are running" symbol={{ icon: 'list' }}>
                <p>
                  {cluster.connection.state === 'paused'
                    ? 'They run when you start monitoring this cluster.'
                    : 'They run as soon as Masthead can connect to this cluster.'}
                </p>
              </Empty>
            {:else}
              <Checks {cluster} {checks} requested={route.check} old={checksAsOf !== undefined}>
                <ClearedSnoozes {cluster} {checks} />
              </Checks>
            {/if}
          {:else if tab === 'nodes'}
            {#if nodes.length > 0}
              <Nodes {nodes} />
            {:else}
              <Empty title="No nodes to show" symbol={{ icon: 'list' }}>
                <p>
                  {cluster.nodes?.total === 0
                    ? 'This cluster has no nodes.'
                    : 'Masthead cannot read this cluster’s nodes, or is set to monitor only the API server.'}
                </p>
              </Empty>
            {/if}
          {:else if timeline.length > 0}
            <Timeline entries={timeline} strip={cluster.strip} />
          {:else}
            <Empty title="No history yet" symbol={{ icon: 'clock' }}>
              <p>Status changes are kept here for 30 days.</p>
            </Empty>
          {/if}
        {/if}
      </div>
    </div>
  {:else if ui.overview.loaded}
    <Empty title="This context is gone" symbol={{ icon: 'file' }}>
      <p>It is no longer in your kubeconfig.</p>
      <button class="button" onclick={GO_BACK.run} data-focus-fallback>Show all clusters</button>
    </Empty>
  {:else}
    <Empty title="Reading your kubeconfig" symbol={{ state: 'connecting' }} />
  {/if}
</Page>

<style>
  .title {
    gap: 8px;
  }
  .tools {
    flex: none;
    gap: 2px;
  }
  .scroller {
    scrollbar-gutter: stable;
  }
  .panel {
    padding: 0 8px 24px var(--gutter);
  }
  .old {
    gap: 10px;
    margin-top: 12px;
    padding: 7px 12px;
    border-style: dashed;
    border-color: var(--edge);
  }
</style>
