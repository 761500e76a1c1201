<script lang="ts">
  import { plainLine } from '../../shared/wording.ts';
  import { GO_BACK } from '../commands.ts';
  import Page from '../frame/page.svelte';
  import CommandButton from '../parts/command-button.svelte';
  import Icon from '../parts/icon.svelte';
  import Listbox from '../parts/listbox.svelte';
  import Mark from '../parts/mark.svelte';
  import Name from '../parts/name.svelte';
  import SearchField from '../parts/search-field.svelte';
  import { matching } from '../search.ts';
  import { ui } from '../ui-state.svelte.ts';
  import { markOf, type MarkState } from '../vocabulary.ts';
  import Context from './context.svelte';
  import General from './general.svelte';

  interface Entry {
    context?: string;
    label: string;
    mark?: MarkState;
  }

  const { context }: { context: string | undefined } = $props();
  let query = $state('');
  let field: { focus: () => void } | undefined = $state();
  let list: { handleKey: (event: KeyboardEvent) => void; reveal: () => Promise<void> } | undefined = $state();

  const contexts: Entry[] = $derived(
    [
      ...ui.overview.clusters.map((cluster) => ({ ...cluster, mark: markOf(cluster) })),
      // The settings of a deleted context can still be read and reset.
      ...Object.keys(ui.preferences.settings.contexts)
        .filter((id) => !ui.cluster(id))
        .map((id) => ({ context: id, label: id, mark: 'skipped' as const })),
    ].sort((a, b) => a.label.localeCompare(b.label)),
  );
  const entries = $derived(
    matching([{ label: 'General' }, ...contexts], query, (entry: Entry) => `${entry.label} ${entry.context ?? ''}`),
  );
  const active = $derived(entries.findIndex((entry) => entry.context === context));
  const cluster = $derived(ui.cluster(context));

  $effect(() => field?.focus());
  // However a page was reached, its entry is in view.
  $effect(() => {
    if (active >= 0) void list?.reveal();
  });

  function open(entry: Entry): void {
    // Taking the focus saves a field that was being typed in.
    field?.focus();
    ui.go({ view: 'settings', context: entry.context });
  }

  function onkeydown(event: KeyboardEvent): void {
    if (event.key === 'Enter' && active < 0 && entries[0]) open(entries[0]);
    else list?.handleKey(event);
  }
</script>

<Page>
  {#snippet header()}
    <CommandButton command={GO_BACK} iconOnly />
    <h1 class="grow">Settings</h1>
    <span class="small faint note">Changes are saved as you make them</span>
  {/snippet}

  <div class="panes">
    <nav aria-label="Settings pages">
      <div class="filter">
        <SearchField
          bind:this={field}
          bind:value={query}
          label="Find a context"
          list={entries.length > 0 ? { id: 'pages', active } : undefined}
          {onkeydown}
        />
      </div>
      {#if entries.length > 0}
        <Listbox
          bind:this={list}
          id="pages"
          label="Pages"
          items={entries}
          height={30}
          {active}
          onmove={open}
          onchoose={open}
        >
          {#snippet option(entry: Entry)}
            <div class="line">
              {#if entry.mark}<Mark state={entry.mark} size={14} decorative />{:else}<Icon
                  name="settings"
                  size={14}
                />{/if}
              <Name text={entry.label} />
            </div>
          {/snippet}
        </Listbox>
      {:else}
        <p class="filter small faint" role="status">No context matches</p>
      {/if}
    </nav>
    {#key context}
      <!-- svelte-ignore a11y_no_noninteractive_tabindex (with every field disabled, the keys could not scroll it) -->
      <div class="scroller" tabindex={ui.preferences.problem ? 0 : undefined}>
        <div class="form">
          {#if context === undefined}
            <h2>General</h2>
            <General />
          {:else}
            <h2><Name text={cluster?.label ?? context} /></h2>
            <p class="small faint prose">
              {#if !cluster}Not in your kubeconfig{:else if cluster.label !== context}{plainLine(context)}{/if}
            </p>
            <Context {context} />
          {/if}
        </div>
      </div>
    {/key}
  </div>
</Page>

<style>
  .note {
    padding-right: 6px;
  }
  .panes {
    display: flex;
    flex: 1;
    min-height: 0;
  }
  nav {
    display: flex;
    flex: none;
    flex-direction: column;
    width: clamp(168px, 24vw, 232px);
    border-right: 1px solid var(--line);
    background: var(--panel);
  }
  .filter {
    padding: 10px 8px 4px;
  }
  .form {
    --control-width: clamp(200px, 30vw, 300px);
    max-width: 700px;
    margin: 0 auto;
    padding: 18px 20px 28px;
  }
  h2 {
    font-size: 16px;
    line-height: 24px;
  }
</style>
