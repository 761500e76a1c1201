<script lang="ts">
  import { SHORTCUTS } from '../keyboard/shortcuts.ts';
  import Dialog from '../parts/dialog.svelte';
  import Icon from '../parts/icon.svelte';
  import Keys from '../parts/keys.svelte';
  import { ui } from '../ui-state.svelte.ts';

  const all = Object.values(SHORTCUTS);
  const SECTIONS = {
    Anywhere: all.filter((shortcut) => !('ofCluster' in shortcut)),
    'For one cluster': all.filter((shortcut) => 'ofCluster' in shortcut),
  };

  function close(): void {
    ui.overlay = undefined;
  }
</script>

<Dialog label="Keyboard shortcuts" width={680} onclose={close}>
  <div class="body">
    <div class="line top">
      <h2 class="grow">Keyboard shortcuts</h2>
      <button class="button plain square" aria-label="Close" onclick={close}><Icon name="close" /></button>
    </div>
    {#each Object.entries(SECTIONS) as [heading, shortcuts] (heading)}
      <section>
        <h3 class="heading">{heading}</h3>
        <dl>
          {#each shortcuts as { keys, title } (keys)}
            <div class="line">
              <dt class="grow">{title}</dt>
              <dd class="line"><Keys {keys} /></dd>
            </div>
          {/each}
        </dl>
      </section>
    {/each}
  </div>
</Dialog>

<style>
  .body {
    display: grid;
    grid-template-columns: 6fr 5fr;
    column-gap: 32px;
    padding: 14px 20px 16px;
  }
  .top {
    grid-column: span 2;
    margin: 0 -6px -12px 0;
    font-size: 14px;
  }
  dl > div {
    min-height: 30px;
  }
</style>
