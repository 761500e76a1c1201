<script lang="ts">
  import { plainLine } from '../../shared/wording.ts';
  import { setDemo } from '../commands.ts';
  import Empty from '../parts/empty.svelte';
  import Icon from '../parts/icon.svelte';
  import { ui } from '../ui-state.svelte.ts';
  import { pickKubeconfig } from '../settings/kubeconfig-list.ts';

  const { searched, problems } = $derived(ui.overview.kubeconfig);
  const broken = $derived(problems.length > 0);
</script>

<Empty
  title={broken ? 'Your kubeconfig cannot be read' : 'No clusters yet'}
  symbol={{ icon: broken ? 'warning' : 'file' }}
>
  <p>
    {broken
      ? 'Fix the file, and its clusters will appear here.'
      : 'Masthead monitors the contexts in your kubeconfig, and found none in:'}
  </p>
  <ul class="card">
    {#each broken ? problems : searched as text, index (index)}
      <li>
        <span class={broken ? 'failure' : 'faint'}><Icon name={broken ? 'warning' : 'file'} size={14} /></span>
        <code class="prose">{plainLine(text)}</code>
      </li>
    {/each}
  </ul>
  <div class="line">
    <button class="button" onclick={() => pickKubeconfig(false).catch((error: unknown) => ui.fail(error))}>
      Add a kubeconfig…
    </button>
    <button class={['button', !broken && 'primary']} onclick={() => setDemo(true)}>Try the demo</button>
  </div>
</Empty>

<style>
  ul {
    min-width: 340px;
    margin-bottom: 8px;
    padding: 6px 12px;
    background: var(--panel);
    text-align: start;
  }
  li {
    display: flex;
    gap: 8px;
    padding: 3px 0;
  }
  span {
    display: flex;
    flex: none;
    padding-top: 2px;
  }
</style>
