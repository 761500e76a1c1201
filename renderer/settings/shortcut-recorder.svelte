<script lang="ts">
  import { globalShortcutProblem } from '../../shared/global-shortcut.ts';
  import { accelerator } from '../keyboard/accelerator.ts';
  import Icon from '../parts/icon.svelte';
  import Keys from '../parts/keys.svelte';
  import { ui } from '../ui-state.svelte.ts';
  import Field, { type ControlAttributes } from './field.svelte';
  import { saveSetting, Saving } from './saving.svelte.ts';

  const saving = new Saving();
  let recording = $state(false);

  const { settings, shortcutProblem } = $derived(ui.preferences);

  function stop(): void {
    recording = false;
    saving.error = undefined;
  }

  function save(keys: string | undefined): void {
    stop();
    void saving.attempt(() => saveSetting(['shortcut'], keys));
  }

  function onkeydown(event: KeyboardEvent): void {
    if (!recording || event.key === 'Tab') return;
    event.preventDefault();
    if (event.key === 'Escape') stop();
    const keys = accelerator(event, ui.mac);
    if (keys === undefined) return;
    saving.error = globalShortcutProblem(keys, ui.mac);
    if (saving.error === undefined) save(keys);
  }
</script>

<Field label="Global shortcut" hint="Opens this window from any program." error={saving.error ?? shortcutProblem}>
  {#snippet control(attributes: ControlAttributes)}
    {#if settings.shortcut}
      <button class="button plain square" aria-label="Remove the shortcut" onclick={() => save(undefined)}>
        <Icon name="close" size={14} />
      </button>
    {/if}
    <button
      {...attributes}
      class="button"
      data-focus-fallback
      aria-pressed={recording}
      onclick={() => (recording = !recording)}
      onblur={() => recording && stop()}
      {onkeydown}
    >
      {#if recording}
        Press the keys…
      {:else if settings.shortcut}
        <Keys keys={settings.shortcut} />
      {:else}
        Record shortcut
      {/if}
    </button>
  {/snippet}
</Field>
