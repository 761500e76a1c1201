<script lang="ts">
  import type { Command } from '../commands.ts';
  import { keyCaps } from '../keyboard/accelerator.ts';
  import { ui } from '../ui-state.svelte.ts';
  import Icon from './icon.svelte';

  const { command, iconOnly = false }: { command: Command; iconOnly?: boolean } = $props();
  const { title, icon, keys, run } = $derived(command);
  const tip = $derived(keys ? `${title} (${keyCaps(keys, ui.mac).join(ui.mac ? '' : '+')})` : title);
</script>

<button class={['button', iconOnly && 'plain square']} aria-label={title} title={tip} onclick={run}>
  <Icon name={icon} size={iconOnly ? 16 : 14} />
  {#if !iconOnly}{title}{/if}
</button>
