<script lang="ts">
  import type { PresentState } from '../../shared/fleet.ts';
  import type { Expectations } from '../../shared/settings.ts';
  import { clipped, counted, listed, plainLine } from '../../shared/wording.ts';
  import { bridge } from '../bridge.ts';
  import Dialog from '../parts/dialog.svelte';
  import Action from './action.svelte';
  import {
    entriesOf,
    lostByReplacing,
    RECORDABLE,
    recordedByDefault,
    withPresent,
    type Recordable,
  } from './expectations.ts';
  import { Saving } from './saving.svelte.ts';

  const TITLE = 'Expect what is there now';
  const LABELS: Record<Recordable, string> = {
    controlPlane: 'Control plane',
    apps: 'System apps',
    nodes: 'Node names',
    groups: 'Group sizes',
  };

  /** Without `readable`, what cannot be read would be recorded as absent. */
  const { context, expect, readable }: { context: string; expect: Expectations; readable: boolean } = $props();
  const saving = new Saving();
  let present: PresentState | undefined = $state.raw();
  /** The user's own ticks, which are kept when the dialog is closed. */
  const ticks: Partial<Record<Recordable, boolean>> = $state({});
  let replace = $state(false);

  const sample = (entries: string[]): string => clipped(plainLine(listed(entries, 6)), 240);
  const isEmpty = (state: PresentState, kind: Recordable): boolean => entriesOf(state[kind]).length === 0;

  function ticked(state: PresentState): Recordable[] {
    const usual = recordedByDefault(expect, state);
    return RECORDABLE.filter((kind) => !isEmpty(state, kind) && (ticks[kind] ?? usual.includes(kind)));
  }

  function describe(state: PresentState, kind: Recordable): string {
    if (isEmpty(state, kind)) return 'None found';
    if (!ticked(state).includes(kind)) return 'Will not be recorded';
    const value = withPresent(expect, state, replace)[kind];
    return typeof value === 'number' ? counted(value, 'node') : sample(entriesOf(value));
  }

  async function open(): Promise<void> {
    replace = false;
    present = await bridge.call('presentState', { context });
  }

  function record(state: PresentState): void {
    const values = withPresent(expect, state, replace);
    const edits = ticked(state).map((kind) => ({ path: ['contexts', context, 'expect', kind], value: values[kind] }));
    present = undefined;
    void saving.attempt(() => bridge.call('editSettings', { edits }));
  }
</script>

<Action
  label={TITLE}
  hint={readable ? 'Fills in the fields below from the live cluster.' : 'Available when Masthead can read the nodes.'}
  verb="Record…"
  disabled={!readable}
  error={saving.error}
  run={() => saving.attempt(open)}
/>

{#if present}
  {const state = $derived(present)}
  {const kinds = $derived(ticked(state))}
  {const differing = $derived(kinds.filter((kind) => lostByReplacing(expect, state, kind).length > 0))}
  <Dialog label={TITLE} width={480} onclose={() => (present = undefined)}>
    <div class="body">
      <div>
        <h2>{TITLE}</h2>
        <p class="soft">
          Masthead reports a problem when one of these goes missing. If the cluster autoscales, leave out node names and
          group sizes.
        </p>
      </div>
      <div class="card kinds">
        {#each RECORDABLE as kind (kind)}
          <label>
            <input
              type="checkbox"
              bind:checked={() => kinds.includes(kind), (on) => (ticks[kind] = on)}
              disabled={isEmpty(state, kind)}
            />
            <span>{LABELS[kind]} <span class="small faint prose">{describe(state, kind)}</span></span>
          </label>
        {/each}
      </div>
      {#if differing.length > 0}
        <label class="replace">
          <input type="checkbox" bind:checked={replace} />
          <span>
            Also replace these earlier entries with what is there now
            {#each differing as kind (kind)}
              <span class="small faint prose">{LABELS[kind]}: {sample(lostByReplacing(expect, state, kind))}</span>
            {/each}
          </span>
        </label>
      {/if}
      <div class="line">
        <button class="button" onclick={() => (present = undefined)}>Cancel</button>
        <button class="button primary" disabled={kinds.length === 0} onclick={() => record(state)}>Expect these</button>
      </div>
    </div>
  </Dialog>
{/if}

<style>
  .body {
    display: grid;
    gap: 12px;
    padding: 20px;
  }
  h2 {
    margin-bottom: 4px;
    font-size: 14px;
  }
  .kinds {
    display: grid;
    gap: 8px;
    padding: 10px 12px;
  }
  .replace {
    padding: 0 13px;
  }
  label {
    display: flex;
    align-items: start;
    gap: 10px;

    input {
      margin-top: 4px;
    }
    .small {
      display: block;
    }
  }
  .line {
    justify-content: end;
    margin-top: 6px;
  }
</style>
