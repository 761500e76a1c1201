<script lang="ts">
  import type { Command } from '../commands.ts';
  import { moved } from '../keyboard/cursor.ts';
  import Icon from './icon.svelte';
  import type { IconName } from './icons.ts';
  import Keys from './keys.svelte';

  interface Props {
    label: string;
    icon: IconName;
    iconOnly?: boolean;
    commands: Command[];
  }

  const { label, icon, iconOnly = false, commands }: Props = $props();
  const id = $props.id();
  let menu: HTMLElement;

  const items = (): HTMLElement[] => [...menu.querySelectorAll('button')];

  function onkeydown(event: KeyboardEvent): void {
    const from = items().findIndex((item) => item === event.target);
    const to = moved(event.key, from, commands.length);
    if (event.key === 'Tab') menu.hidePopover();
    if (to === undefined) return;
    event.preventDefault();
    items()[to]?.focus();
  }

  /** Done here and not on `toggle`, which comes too late for a key that follows at once. */
  function toggle(event: MouseEvent & { currentTarget: HTMLElement }): void {
    event.preventDefault();
    if (menu.togglePopover({ source: event.currentTarget })) items()[0]?.focus();
  }

  function choose({ run }: Command): void {
    menu.hidePopover();
    run();
  }
</script>

<button
  class={['button', iconOnly && 'plain square']}
  popovertarget={id}
  onclick={toggle}
  aria-haspopup="menu"
  aria-label={label}
>
  <Icon name={icon} size={iconOnly ? 16 : 14} />
  {#if !iconOnly}{label}{/if}
</button>
<div {id} bind:this={menu} class="floating" popover="auto" role="menu" aria-label={label} tabindex="-1" {onkeydown}>
  {#each commands as command (command.title)}
    <button class="line" role="menuitem" tabindex="-1" onclick={() => choose(command)}>
      <span class="line faint"><Icon name={command.icon} size={14} /></span>
      <span class="grow">{command.title}</span>
      {#if command.keys}<Keys keys={command.keys} />{/if}
    </button>
  {/each}
</div>

<style>
  [popover] {
    inset: auto;
    position-area: bottom span-left;
    position-try-fallbacks: flip-block;
    min-width: 240px;
    margin: 4px 0;
    padding: 4px;
    white-space: nowrap;
  }
  [role='menuitem'] {
    width: 100%;
    height: 30px;
    padding: 0 8px;
    border-radius: 6px;
    outline-color: transparent;

    &:hover,
    &:focus-visible {
      background: var(--selected);
    }
  }
</style>
