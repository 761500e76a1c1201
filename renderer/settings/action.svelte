<script lang="ts">
  import Field, { type ControlAttributes } from './field.svelte';

  interface Props {
    label: string;
    hint?: string;
    /** The button's words. */
    verb: string;
    disabled?: boolean;
    error?: string | undefined;
    run: () => unknown;
  }

  const { label, hint, verb, disabled = false, error, run }: Props = $props();
</script>

<Field {label} {hint} {error}>
  {#snippet control(attributes: ControlAttributes)}
    <button {...attributes} class="button" aria-label={verb} {disabled} onclick={run}>{verb}</button>
  {/snippet}
</Field>
