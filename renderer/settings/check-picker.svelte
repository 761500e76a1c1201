<script lang="ts">
  import type { CheckId } from '../../shared/health.ts';
  import { ui } from '../ui-state.svelte.ts';
  import Field, { type ControlAttributes } from './field.svelte';
  import { saveSetting, Saving } from './saving.svelte.ts';

  const { path, ignored }: { path: string[]; ignored: readonly CheckId[] } = $props();
  const checks = $derived(ui.preferences.checks);
  const saving = new Saving();
  /** Runs ahead of the file, so that a quick second tick does not undo the first. */
  let wanted: readonly CheckId[] = $derived(ignored);

  async function tick(id: CheckId, ignore: boolean): Promise<void> {
    const next = checks.map((check) => check.id).filter((other) => (other === id ? ignore : wanted.includes(other)));
    wanted = next;
    if (!(await saving.attempt(() => saveSetting(path, next.length > 0 ? next : undefined)))) wanted = ignored;
  }
</script>

<Field label="Ignored checks" hint="These checks do not run, and are shown as skipped." error={saving.error} stacked>
  {#snippet control(attributes: ControlAttributes)}
    <div {...attributes} class="grow checks" role="group" aria-label="Ignored checks">
      {#each checks as { id, title } (id)}
        <label class="line soft" title={id}>
          <input type="checkbox" bind:checked={() => wanted.includes(id), (ignore) => void tick(id, ignore)} />
          {title}
        </label>
      {/each}
    </div>
  {/snippet}
</Field>

<style>
  .checks {
    columns: 186px;
    column-gap: 8px;
  }
  label {
    height: 26px;
    break-inside: avoid;
    white-space: nowrap;
  }
</style>
