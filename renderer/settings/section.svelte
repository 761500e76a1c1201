<script lang="ts">
  import type { Snippet } from 'svelte';
  import { ui } from '../ui-state.svelte.ts';

  /** `always` is for a section that needs no settings file. */
  const { title, always = false, children }: { title: string; always?: boolean; children: Snippet } = $props();
  const id = $props.id();
</script>

<h3 class="heading" {id}>{title}</h3>
<fieldset class="card" aria-labelledby={id} disabled={!always && ui.preferences.problem !== undefined}>
  {@render children()}
</fieldset>

<style>
  fieldset {
    padding: 0 14px;
  }
</style>
