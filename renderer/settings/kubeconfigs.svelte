<script lang="ts">
  import { counted, plainLine } from '../../shared/wording.ts';
  import Icon from '../parts/icon.svelte';
  import { ui } from '../ui-state.svelte.ts';
  import { draftSlot } from './drafts.ts';
  import Field, { type ControlAttributes } from './field.svelte';
  import { addKubeconfig, pickKubeconfig, removeKubeconfig } from './kubeconfig-list.ts';
  import { Saving } from './saving.svelte.ts';

  const saving = new Saving();
  const slot = draftSlot(['kubeconfigs']);
  let typed = $state(slot.read()?.text ?? '');

  $effect(() => slot.write(typed ? { text: typed, base: '' } : undefined));

  async function add(): Promise<void> {
    if (typed.trim() && (await saving.attempt(() => addKubeconfig(typed.trim())))) typed = '';
  }
</script>

<Field
  label="More kubeconfigs"
  hint="Files or folders to read in addition to KUBECONFIG or ~/.kube/config."
  error={saving.error}
  stacked
>
  {#snippet control(attributes: ControlAttributes)}
    <div class="grow">
      {#each new Set(ui.preferences.settings.kubeconfigs) as path (path)}
        {const found = $derived(ui.overview.kubeconfig.added?.find(({ entry }) => entry === path))}
        {const problem = $derived(found?.problem ?? (found?.contexts === 0 ? 'It has no contexts.' : undefined))}
        <div class="line entry faint">
          <span class={['line', problem && 'failure']}><Icon name={problem ? 'warning' : 'file'} size={14} /></span>
          <div class="grow prose">
            <code class="soft">{plainLine(path)}</code>
            {#if problem}<p class="small failure">{plainLine(problem)}</p>{/if}
          </div>
          {#if found?.contexts}<span class="small number">{counted(found.contexts, 'context')}</span>{/if}
          <button
            class="button plain short"
            aria-label="Remove {plainLine(path)}"
            onclick={() => saving.attempt(() => removeKubeconfig(path))}
          >
            Remove
          </button>
        </div>
      {/each}
      <div class="line">
        <input
          {...attributes}
          class="input"
          data-focus-fallback
          placeholder="Type a path and press Enter"
          spellcheck="false"
          bind:value={typed}
          oninput={() => (saving.error = undefined)}
          onkeydown={(event) => event.key === 'Enter' && !event.isComposing && add()}
        />
        <button class="button" onclick={() => saving.attempt(() => pickKubeconfig(false))}>Add file…</button>
        <button class="button" onclick={() => saving.attempt(() => pickKubeconfig(true))}>Add folder…</button>
      </div>
    </div>
  {/snippet}
</Field>

<style>
  .entry {
    margin-bottom: 6px;
  }
</style>
