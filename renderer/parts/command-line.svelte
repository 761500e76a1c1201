<script lang="ts">
  import { plainLine } from '../../shared/wording.ts';
  import { ui } from '../ui-state.svelte.ts';
  import Icon from './icon.svelte';

  const { text }: { text: string } = $props();
</script>

<div>
  <code class="prose grow">{plainLine(text)}</code>
  <button
    class="button plain square short"
    aria-label="Copy command"
    title="Copy command"
    onclick={() => ui.act('copyText', { text }, 'Command copied')}
  >
    <Icon name="copy" size={14} />
  </button>
</div>

<style>
  div {
    display: flex;
    flex: 1;
    padding: 1px 1px 1px 10px;
    border: 1px solid var(--line);
    border-radius: 6px;
    background: var(--panel);
    color: var(--soft);
  }
  code {
    padding: 3px 0;
  }
</style>
