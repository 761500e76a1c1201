<script lang="ts">
  import Icon from './icon.svelte';

  interface Props {
    value: string;
    label: string;
    /** The listbox that its arrow keys move in, if that is shown. */
    list?: { id: string; active: number } | undefined;
    bare?: boolean;
    onkeydown?: (event: KeyboardEvent) => void;
  }

  let { value = $bindable(), label, list, bare = false, onkeydown }: Props = $props();
  let input: HTMLInputElement;

  export function focus(): void {
    input.focus();
  }

  function press(event: KeyboardEvent): void {
    if (event.key === 'Escape' && value && !bare) {
      event.preventDefault();
      value = '';
    }
    onkeydown?.(event);
  }
</script>

<label class={['line faint', bare ? 'bare' : 'input']}>
  <Icon name="search" size={bare ? 16 : 14} />
  <input
    bind:this={input}
    bind:value
    class="grow"
    data-filter
    role={list ? 'combobox' : 'searchbox'}
    aria-label={label}
    aria-expanded={list && true}
    aria-controls={list?.id}
    aria-activedescendant={list && list.active >= 0 ? `${list.id}-${list.active}` : undefined}
    placeholder={label}
    spellcheck="false"
    onkeydown={press}
  />
</label>

<style>
  input {
    width: 0;
    color: var(--text);
    outline: none;
  }
  .input {
    gap: 6px;

    &:focus-within {
      border-color: var(--accent);
    }
  }
  .bare {
    height: 48px;
    padding: 0 16px;
    border-bottom: 1px solid var(--line);
    font-size: 14px;
  }
</style>
