<!-- Shown in every view: no network, and Masthead's own problems. -->
<script lang="ts" module>
  import { SvelteSet } from 'svelte/reactivity';

  const dismissed = new SvelteSet<string>();
</script>

<script lang="ts">
  import { plainLine } from '../../shared/wording.ts';
  import Icon from '../parts/icon.svelte';
  import Notice from '../parts/notice.svelte';
  import { ui } from '../ui-state.svelte.ts';

  const { offline, warnings } = $derived(ui.overview);
  const { problem, shortcutProblem } = $derived(ui.preferences);
  // The settings show this one beside its field.
  const aboutShortcut = $derived(shortcutProblem && ui.route.view !== 'settings' ? [shortcutProblem] : []);
  const others = $derived(
    [...new Set([...warnings, ...aboutShortcut])].filter(
      (text) => !dismissed.has(text) && !(problem && text.includes(problem)),
    ),
  );
</script>

<div class="notices" role="status">
  {#if offline}
    <Notice icon="offline">
      <strong>This computer is offline.</strong>
      <span class="soft">Clusters are checked again as soon as the network is back.</span>
    </Notice>
  {/if}
  {#if problem}
    <Notice icon="warning" tone="critical">
      <strong>The settings file cannot be used.</strong>
      <p class="soft">{plainLine(problem)}</p>
      {#snippet actions()}
        <button class="button short" onclick={() => ui.act('revealSettingsFile', undefined)}>Show file</button>
      {/snippet}
    </Notice>
  {/if}
  {#each others as warning (warning)}
    <Notice icon="warning" tone="degraded">
      {plainLine(warning)}
      {#snippet actions()}<button
          class="button plain square short"
          aria-label="Dismiss"
          onclick={() => dismissed.add(warning)}
        >
          <Icon name="close" size={14} />
        </button>{/snippet}
    </Notice>
  {/each}
</div>

<style>
  .notices {
    flex: none;
    max-height: 40vh;
    overflow-y: auto;
  }
</style>
