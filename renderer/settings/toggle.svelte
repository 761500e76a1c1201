<script lang="ts">
  import Field, { type ControlAttributes } from './field.svelte';
  import { Saving } from './saving.svelte.ts';

  interface Props {
    label: string;
    hint?: string;
    on: boolean;
    save: (on: boolean) => Promise<unknown>;
  }

  const { label, hint, on, save }: Props = $props();
  const saving = new Saving();
</script>

<Field {label} {hint} error={saving.error}>
  {#snippet control(attributes: ControlAttributes)}
    <!-- It moves when the setting has, so it never shows what was not saved. -->
    <button {...attributes} role="switch" aria-checked={on} onclick={() => saving.attempt(() => save(!on))}></button>
  {/snippet}
</Field>

<style>
  button {
    width: 32px;
    height: 18px;
    padding: 1px;
    border: 1px solid transparent;
    border-radius: 9px;
    background: light-dark(#b4b7c0, #51555f);

    &::before {
      content: '';
      display: block;
      width: 0;
      border: 7px solid #ffffff;
      border-radius: 50%;
      transition: translate 100ms;
    }
    &[aria-checked='true'] {
      background: var(--accent-fill);

      &::before {
        translate: 14px;
      }
    }
  }
</style>
