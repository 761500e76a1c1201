<script lang="ts" module>
  /** Link a control to its label, hint and error. */
  export interface ControlAttributes {
    id: string;
    'aria-describedby': string;
  }
</script>

<script lang="ts">
  import type { Snippet } from 'svelte';
  import Icon from '../parts/icon.svelte';

  interface Props {
    label: string;
    hint?: string | undefined;
    error?: string | undefined;
    /** The control takes a line of its own. */
    stacked?: boolean;
    control: Snippet<[ControlAttributes]>;
    /** Shown after the error. */
    errorAction?: Snippet;
  }

  const { label, hint, error, stacked = false, control, errorAction }: Props = $props();
  const id = $props.id();
</script>

<div class={['field', { stacked }]}>
  <div>
    <label for={id}>{label}</label>
    <p id="{id}-hint" class="small faint prose">{hint}</p>
  </div>
  <div class="control line">{@render control({ id, 'aria-describedby': `${id}-hint ${id}-error` })}</div>
  {#if error}
    <div class="error small failure">
      <Icon name="warning" size={14} />
      <p id="{id}-error" class="grow prose" role="alert">{error}</p>
      {@render errorAction?.()}
    </div>
  {/if}
</div>

<style>
  .field {
    display: grid;
    grid-template-columns: 1fr auto;
    align-items: center;
    gap: 6px 20px;
    min-height: 44px;
    padding: 9px 0;

    &:not(:first-child) {
      border-top: 1px solid var(--line);
    }
  }
  .stacked {
    grid-template-columns: 1fr;
    padding-bottom: 12px;
  }
  label {
    font-weight: 500;
  }
  .error {
    display: flex;
    grid-column: 1 / -1;
    align-items: start;
    gap: 6px;

    :global(svg) {
      margin-top: 2px;
    }
  }
</style>
