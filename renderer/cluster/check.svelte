<script lang="ts">
  import type { CheckResult } from '../../shared/health.ts';
  import type { ClusterSummary } from '../../shared/window.ts';
  import { counted, plainLine } from '../../shared/wording.ts';
  import Capped from '../parts/capped.svelte';
  import Icon from '../parts/icon.svelte';
  import Mark from '../parts/mark.svelte';
  import Finding from './finding.svelte';

  interface Props {
    cluster: ClusterSummary;
    check: CheckResult;
    /** The titles of the checks that this row stands for, if there are several. */
    members?: string[] | undefined;
    failing: boolean;
    /** The user came here for this check. */
    requested: boolean;
  }

  const { cluster, check, members, failing, requested }: Props = $props();
  let unfolded = $state(false);

  // The top of the page already says why there is no connection.
  const summary = $derived(
    cluster.connection.state !== 'connected' && check.summary === cluster.summary
      ? 'Cannot run without a connection'
      : check.summary,
  );
</script>

<section
  id="check-{check.id}"
  class={[failing ? 'card' : 'row', requested && 'requested']}
  aria-label={check.title}
  aria-current={requested}
  tabindex="-1"
>
  <div class="head">
    <span class="mark"><Mark state={check.status} /></span>
    <h3>{check.title}</h3>
    <div class="prose">
      <p class={failing ? 'soft' : 'faint'}>{plainLine(summary)}</p>
      {#if members}<p class="small faint">{members.join(', ')}</p>{/if}
    </div>
    {#if !failing && check.findings.length > 0}
      <button class="tag" aria-expanded={unfolded} onclick={() => (unfolded = !unfolded)}>
        {counted(check.findings.length, 'notice')}<Icon name={unfolded ? 'down' : 'forward'} size={11} />
      </button>
    {/if}
    {#if !members}<code class="faint prose">{check.id}</code>{/if}
  </div>
  {#if (failing || unfolded) && check.findings.length > 0}
    <Capped items={check.findings} first={5} noun="findings">
      {#snippet children(shown: Readonly<CheckResult['findings']>)}
        <ul>
          {#each shown as finding, index (finding.id)}
            <Finding {cluster} {finding} startsOpen={failing && index === 0} />
          {/each}
        </ul>
      {/snippet}
    </Capped>
  {/if}
</section>

<style>
  section {
    outline: none;
    scroll-margin: 52px 12px;
  }
  .card {
    margin-top: 12px;

    .head {
      padding-block: 8px;
      border-radius: 7px 7px 0 0;
      background: var(--panel);
    }
  }
  .row {
    &:not(:first-child) {
      border-top: 1px solid var(--line);
    }
    h3 {
      width: 184px;
      font-weight: 400;
    }
  }
  .requested {
    border-radius: 8px;
    outline: 2px solid var(--accent);
    outline-offset: -1px;
  }
  .head {
    display: flex;
    align-items: start;
    gap: 10px;
    padding: 6px 12px;
  }
  .mark {
    display: flex;
    flex: none;
    padding-top: 2px;
  }
  code {
    margin-left: auto;
  }
  h3,
  code {
    flex: none;
  }
  code,
  .tag {
    margin-top: 1px;
    font-size: 11px;
  }
  @media (width < 740px) {
    code {
      display: none;
    }
  }
</style>
