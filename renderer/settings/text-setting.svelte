<script lang="ts" generics="T">
  import { onDestroy, untrack } from 'svelte';
  import { InputError } from '../../shared/input-error.ts';
  import { ui } from '../ui-state.svelte.ts';
  import { draftSlot } from './drafts.ts';
  import Field, { type ControlAttributes } from './field.svelte';
  import type { Notation } from './notation.ts';
  import { saveSetting, Saving } from './saving.svelte.ts';

  interface Props {
    label: string;
    hint?: string;
    path: string[];
    /** What blank text removes, if that is more than `path`. */
    clears?: string[];
    value?: T;
    notation: Notation<T>;
    placeholder?: string;
    unit?: string;
    /** Enter starts a new line, and leaving the field saves it. */
    lines?: boolean;
    /** Says why a valid value is probably a mistake. It is then saved only if the user insists. */
    warning?: (value: unknown) => string | undefined;
  }

  const { label, hint, path, clears, value, notation, placeholder, unit, lines = false, warning }: Props = $props();
  // Taken now: by the time the field is left, its props may name the next context.
  const target = untrack(() => ({ path, clears: clears ?? path }));
  const saved = $derived(value === undefined ? '' : notation.write(value));
  const saving = new Saving();
  const slot = draftSlot(target.path);
  /** What is being typed. While there is one, changes to the file leave the field alone. */
  let draft: string | undefined = $state();
  let base = '';
  /** The draft is from an earlier visit, and is not saved unless the user enters the field. */
  let restored = false;
  let warned = $state(false);
  let inFlight: { sent: string; done: Promise<void> } | undefined;

  const earlier = slot.read();
  if (earlier?.base === untrack(() => saved) && earlier.text !== earlier.base) {
    base = earlier.base;
    setDraft(earlier.text, earlier.error ?? 'This has not been saved.');
    restored = true;
  } else slot.write(undefined);

  function setDraft(text: string | undefined, error?: string): void {
    [draft, saving.error, restored] = [text, error, false];
    slot.write(text === undefined ? undefined : { text, base, error });
  }

  function type(text: string): void {
    base = saved;
    warned = false;
    setDraft(text);
  }

  /** Enter, losing the focus and being removed can all happen to one draft, which is saved once. */
  function commit(insist = false): Promise<void> {
    if (draft !== undefined && (insist || draft !== inFlight?.sent))
      inFlight = { sent: draft, done: save(draft, insist) };
    return inFlight?.done ?? Promise.resolve();
  }

  function change(text: string, insist: boolean): Promise<void> {
    if (!text) return saveSetting(target.clears, undefined);
    const next = notation.read(text);
    const doubt = insist ? undefined : warning?.(next);
    warned = doubt !== undefined;
    if (doubt !== undefined) throw new InputError(doubt);
    return saveSetting(target.path, next);
  }

  async function save(sent: string, insist: boolean): Promise<void> {
    const worked = await saving.attempt(() => change(sent.trim(), insist));
    if (draft === sent) setDraft(worked ? undefined : sent, saving.error);
    if (inFlight?.sent === sent) inFlight = undefined;
  }

  /** A shortcut, a notification or the closing of the window takes the field away without a blur. */
  async function leave(): Promise<void> {
    if (restored) return;
    await commit();
    if (saving.error !== undefined) ui.fail(`${label}: ${saving.error}`);
  }
  onDestroy(() => void leave());

  function onkeydown(event: KeyboardEvent): void {
    if (event.isComposing) return;
    if (event.key === 'Escape' && draft !== undefined) setDraft(undefined);
    else if (event.key === 'Enter' && !lines) void commit();
    else return;
    event.preventDefault();
  }

  const shared = $derived({
    class: 'input',
    placeholder,
    spellcheck: false,
    'aria-invalid': saving.error !== undefined,
    'data-focus-fallback': true,
    onblur: () => commit(),
    onkeydown,
  });
</script>

<svelte:window onbeforeunload={() => void leave()} />

<Field {label} {hint} error={saving.error}>
  {#snippet control(attributes: ControlAttributes)}
    {#if unit}
      <span class="amount">
        <input {...attributes} {...shared} inputmode="numeric" bind:value={() => draft ?? saved, type} />
      </span>
      <span class="small faint">{unit}</span>
    {:else}
      <span class="text">
        <textarea {...attributes} {...shared} rows="1" bind:value={() => draft ?? saved, type}></textarea>
      </span>
    {/if}
  {/snippet}
  {#snippet errorAction()}
    {#if warned}<button class="button short soft" onclick={() => commit(true)}>Save anyway</button>{/if}
  {/snippet}
</Field>

<style>
  .amount {
    width: 64px;
  }
  input {
    text-align: end;
  }
  .text {
    width: var(--control-width);
  }
</style>
