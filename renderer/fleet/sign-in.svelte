<script lang="ts">
  import type { SignInGroup } from '../../shared/sign-ins.ts';
  import { clipped, counted, plainLine } from '../../shared/wording.ts';
  import Capped from '../parts/capped.svelte';
  import Notice from '../parts/notice.svelte';
  import { ui } from '../ui-state.svelte.ts';

  const { signIn }: { signIn: SignInGroup } = $props();
  const { group, need, labels, commands, failure } = $derived(signIn);
  const who = $derived(
    labels.length === 1 ? `${clipped(labels.join(''), 60)} needs` : `${counted(labels.length, 'cluster')} need`,
  );
</script>

<Notice icon="key">
  <div class="words">
    <strong title={plainLine(labels.join(', '))}>{plainLine(`${who} ${need}`)}</strong>
    <div class="faint">
      <Capped items={commands} first={1} noun="commands">
        {#snippet children(shown: readonly string[])}
          {#each shown as command (command)}<code>{plainLine(command)}</code>{/each}
        {/snippet}
      </Capped>
    </div>
  </div>
  {#if failure}<p class="small soft">{plainLine(failure)}</p>{/if}
  {#snippet actions()}
    <button class="button short" onclick={() => ui.act('connect', { group }, 'Connecting')}>Connect</button>
  {/snippet}
</Notice>

<style>
  .words {
    display: flex;
    flex-wrap: wrap;
    align-items: baseline;
    gap: 0 12px;
  }
  strong {
    font-weight: 500;
  }
  code {
    display: block;
  }
</style>
