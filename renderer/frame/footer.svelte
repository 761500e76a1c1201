<script lang="ts">
  import { SECOND } from '../../shared/time.ts';
  import { plainLine } from '../../shared/wording.ts';
  import { OPEN_SHORTCUTS, OPEN_SWITCHER, setDemo, undoCommand } from '../commands.ts';
  import { SHORTCUTS } from '../keyboard/shortcuts.ts';
  import CommandButton from '../parts/command-button.svelte';
  import Icon from '../parts/icon.svelte';
  import Keys from '../parts/keys.svelte';
  import Name from '../parts/name.svelte';
  import ProductionTag from '../parts/production-tag.svelte';
  import { ui } from '../ui-state.svelte.ts';

  const TOAST_TIME = 3 * SECOND;

  const { demo, notificationsPaused, clusters, switched } = $derived(ui.overview);
  const current = $derived(clusters.find((cluster) => cluster.current));
  const { toast } = $derived(ui);

  function turnOnNotifications(): void {
    ui.act('editSettings', { edits: [{ path: ['notifications', 'enabled'], value: true }] });
  }

  // An error stays until it is dismissed or out of date.
  $effect(() => {
    if (!toast || toast.failed) return;
    const timer = setTimeout(() => (ui.toast = undefined), TOAST_TIME);
    return () => clearTimeout(timer);
  });
</script>

<footer class="line small faint">
  {#if demo}
    <span class="tag demo">Demo fleet</span>
    <button class="button plain short" onclick={() => setDemo(false)}>Leave the demo</button>
  {:else if current}
    <Icon name="terminal" size={14} label="kubectl’s current context" />
    <span class="context"><Name text={current.label} /></span>
    {#if current.settings.production}<ProductionTag />{/if}
  {/if}
  {#if switched}
    <button
      class="button short"
      title="Switch back to {plainLine(ui.cluster(switched.from)?.label ?? switched.from)}"
      onclick={undoCommand(switched.from).run}
    >
      <Icon name="undo" size={12} /> Undo switch
    </button>
  {/if}
  <span class="grow"></span>
  {#if !ui.preferences.settings.notifications.enabled}
    <button class="button plain short paused" onclick={turnOnNotifications}>
      <Icon name="quiet" size={14} /> <span>Notifications off <span class="optional">· Turn on</span></span>
    </button>
  {:else if notificationsPaused}
    <button class="button plain short paused" onclick={() => ui.act('pauseNotifications', { paused: false })}>
      <Icon name="quiet" size={14} /> <span>Notifications paused <span class="optional">· Resume</span></span>
    </button>
  {/if}
  <button class="button plain short" onclick={OPEN_SWITCHER.run}>
    <span class="optional">Go to or run</span>
    <Keys keys={SHORTCUTS.switcher.keys} />
  </button>
  <CommandButton command={OPEN_SHORTCUTS} iconOnly />

  <div class="toasts" role="status">
    {#if toast}
      <div class="floating line">
        <span class={['line', toast.failed && 'failure']}><Icon name={toast.failed ? 'warning' : 'check'} /></span>
        <span class="prose">{plainLine(toast.text)}</span>
        {#if toast.failed}
          <button class="button short" onclick={() => (ui.toast = undefined)}>Dismiss</button>
        {/if}
      </div>
    {/if}
  </div>
</footer>

<style>
  footer {
    flex: none;
    gap: 6px;
    height: 36px;
    padding: 0 10px 0 var(--gutter);
    border-top: 1px solid var(--line);
    background: var(--panel);
  }
  .demo,
  .paused {
    color: var(--degraded-text);
  }
  .context {
    max-width: 280px;
  }
  @media (width < 800px) {
    footer:has(.paused) .optional {
      position: absolute;
      clip-path: inset(50%);
    }
  }
  .toasts {
    position: fixed;
    inset: auto 24px 48px;
    z-index: 2;
    display: flex;
    justify-content: center;
    color: var(--text);
    font-size: 13px;
    pointer-events: none;
  }
  .floating {
    max-width: 600px;
    padding: 8px 12px;
    pointer-events: auto;
  }
</style>
