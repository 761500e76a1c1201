<script lang="ts">
  import { clipped, plainLine } from '../../shared/wording.ts';
  import Field, { type ControlAttributes } from './field.svelte';
  import { saveSetting, Saving } from './saving.svelte.ts';

  interface Props {
    label: string;
    hint?: string;
    path: string[];
    /** The empty value removes the setting. */
    value: string;
    choices: readonly (readonly [string, string])[];
    disabled?: boolean;
  }

  const { label, hint, path, value, choices, disabled = false }: Props = $props();
  const saving = new Saving();

  async function save(select: HTMLSelectElement): Promise<void> {
    if (!(await saving.attempt(() => saveSetting(path, select.value || undefined)))) select.value = value;
  }
</script>

<Field {label} {hint} error={saving.error}>
  {#snippet control(attributes: ControlAttributes)}
    <select {...attributes} class="input" {value} {disabled} onchange={(event) => save(event.currentTarget)}>
      {#each choices as [choice, title] (choice)}<option value={choice}>{clipped(plainLine(title), 80)}</option>{/each}
    </select>
  {/snippet}
</Field>

<style>
  select {
    width: var(--control-width);
    padding-left: 4px;
  }
</style>
