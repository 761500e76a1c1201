<script lang="ts">
  import { messageOf } from '../shared/wording.ts';
  import ClusterView from './cluster/cluster-view.svelte';
  import { appCommands, closeWindow, clusterCommands, OPEN_SWITCHER } from './commands.ts';
  import FleetView from './fleet/fleet-view.svelte';
  import Footer from './frame/footer.svelte';
  import Confirmation from './frame/confirmation.svelte';
  import ShortcutList from './frame/shortcut-list.svelte';
  import Switcher from './frame/switcher.svelte';
  import { accelerator } from './keyboard/accelerator.ts';
  import { SHORTCUTS } from './keyboard/shortcuts.ts';
  import Empty from './parts/empty.svelte';
  import { ui } from './ui-state.svelte.ts';
  import SettingsView from './settings/settings-view.svelte';

  const { route, overlay } = $derived(ui);

  function escape(): void {
    if (route.view !== 'fleet') ui.back();
    // Elsewhere the window is a popover, which Escape dismisses.
    else if (ui.preferences.platform !== 'linux') closeWindow();
  }

  function actionFor(event: KeyboardEvent): (() => void) | undefined {
    if (event.key === 'Escape') return escape;
    const keys = accelerator(event, ui.mac);
    if (keys === undefined || event.repeat) return undefined;
    if (keys === SHORTCUTS.filter.keys) return () => document.querySelector<HTMLElement>('[data-filter]')?.focus();
    const ofCluster = ui.selectedCluster && route.view !== 'settings' ? clusterCommands(ui.selectedCluster) : [];
    return [OPEN_SWITCHER, ...ofCluster, ...appCommands()].find((command) => command.keys === keys)?.run;
  }

  function onkeydown(event: KeyboardEvent): void {
    if (event.defaultPrevented || event.isComposing || document.querySelector(':modal, :popover-open')) return;
    const action = actionFor(event);
    if (!action) return;
    event.preventDefault();
    action();
  }
</script>

<svelte:window {onkeydown} />

<svelte:boundary>
  {#if route.view === 'fleet'}
    <FleetView />
  {:else if route.view === 'cluster'}
    {#key route.context}<ClusterView {route} />{/key}
  {:else}
    <SettingsView context={route.context} />
  {/if}

  {#snippet failed(error: unknown, reset: () => void)}
    <main class="scroller">
      <Empty title="This page cannot be shown" symbol={{ icon: 'warning' }}>
        <p class="prose">Masthead is still monitoring your clusters. {messageOf(error)}</p>
        <button
          class="button"
          onclick={() => {
            ui.go({ view: 'fleet' });
            reset();
          }}
        >
          Show all clusters
        </button>
      </Empty>
    </main>
  {/snippet}
</svelte:boundary>

<Footer />

{#if overlay?.kind === 'switcher'}
  <Switcher />
{:else if overlay?.kind === 'shortcuts'}
  <ShortcutList />
{:else if overlay?.kind === 'confirmation'}
  <Confirmation confirmation={overlay} />
{/if}
