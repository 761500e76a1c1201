<script lang="ts">
  import type { ClusterSummary } from '../../shared/window.ts';
  import { counted } from '../../shared/wording.ts';
  import { ui } from '../ui-state.svelte.ts';
  import { snoozeWords } from '../vocabulary.ts';
  import Icon from './icon.svelte';
  import ProductionTag from './production-tag.svelte';

  const { cluster }: { cluster: ClusterSummary } = $props();
  const { settings, current, snoozes } = $derived(cluster);
  const whole = $derived(snoozes.find(({ finding }) => finding === undefined));
</script>

<span class="tags faint">
  {#if settings.production}<ProductionTag />{/if}
  {#if current}<span class="tag current" title="kubectl’s current context">current</span>{/if}
  {#if settings.pinned}<Icon name="pin" size={13} label="Pinned" />{/if}
  {#if settings.quiet}<Icon name="quiet" size={13} label="Quiet" />{/if}
  {#if snoozes.length > 0}
    <Icon
      name="moon"
      size={13}
      label={whole ? snoozeWords(whole, ui.now) : `${counted(snoozes.length, 'finding')} snoozed`}
    />
  {/if}
</span>

<style>
  .tags {
    display: flex;
    flex: none;
    align-items: center;
    gap: 4px;
  }
  .current {
    color: var(--accent);
  }
</style>
