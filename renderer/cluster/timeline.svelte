<script lang="ts">
  import { DAY, duration } from '../../shared/time.ts';
  import type { StatusSpan, TimelineEntry } from '../../shared/window.ts';
  import { counted, objectName, plainLine } from '../../shared/wording.ts';
  import Capped from '../parts/capped.svelte';
  import Mark from '../parts/mark.svelte';
  import Strip from '../parts/strip.svelte';
  import { ui } from '../ui-state.svelte.ts';
  import { calendarDay, clockTime, STATE_WORDS } from '../vocabulary.ts';
  import { GAP_WORDS, timelineRows } from './timeline-rows.ts';

  const PITCH = 8;

  const { entries, strip }: { entries: readonly TimelineEntry[]; strip: readonly StatusSpan[] } = $props();
  let width = $state(0);

  const dayOf = (row: TimelineEntry | undefined): string | undefined => row && calendarDay(row.from);
</script>

<div class="card day">
  <div bind:clientWidth={width}>
    <Strip spans={strip} bars={Math.max(1, Math.floor((width + 1) / PITCH))} pitch={PITCH} height={32} />
  </div>
  <div class="axis number faint" aria-hidden="true">
    {#each [1, 0.75, 0.5, 0.25] as share (share)}<span>{clockTime(ui.now - share * DAY)}</span>{/each}
    <span>Now</span>
  </div>
</div>

<Capped items={timelineRows(entries)} first={50} noun="changes">
  {#snippet children(rows: readonly TimelineEntry[])}
    {#each rows as row, index (index)}
      {const ongoing = $derived(index === 0)}
      {#if dayOf(row) !== dayOf(rows[index - 1])}
        <h2 class="heading">{dayOf(row) === calendarDay(ui.now) ? 'Today' : dayOf(row)}</h2>
      {/if}
      <div class="entry">
        <time class="number faint" datetime={new Date(row.from).toISOString()}>{clockTime(row.from)}</time>
        <span class="mark"><Mark state={row.status === 'gap' ? 'skipped' : row.status} decorative /></span>
        {#if row.status === 'gap'}
          <span class="faint">{GAP_WORDS[row.reason].title}</span>
          <span class="faint">{GAP_WORDS[row.reason].text}</span>
        {:else}
          <span>{STATE_WORDS[row.status]}</span>
          <div class="soft prose">
            {plainLine(row.summary)}
            {#if row.findings.length > 0}
              <ul class="findings faint">
                {#each row.findings as { id, message, ...subject } (id)}
                  <li>
                    <span class="soft">{plainLine(objectName(subject))}:</span>
                    {plainLine(message)}
                  </li>
                {/each}
                {#if row.unlisted > 0}<li>and {counted(row.unlisted, 'more finding')}</li>{/if}
              </ul>
            {/if}
          </div>
        {/if}
        <span class="number faint">
          {ongoing ? `${duration(Math.max(row.to, ui.now) - row.from)} so far` : duration(row.to - row.from)}
        </span>
      </div>
    {/each}
  {/snippet}
</Capped>

<style>
  .day {
    margin-top: 12px;
    padding: 14px 12px 6px;
  }
  .axis {
    display: flex;
    justify-content: space-between;
    margin-top: 4px;
    font-size: 11px;
  }
  .entry {
    display: grid;
    grid-template-columns: 64px 16px 96px minmax(0, 1fr) auto;
    column-gap: 10px;
    padding: 6px 0;
    border-top: 1px solid var(--line);

    .number {
      font-size: 12px;
    }
  }
  .findings {
    margin: 2px 0 0;
    padding: 0;
    font-size: 12px;
    list-style: none;
  }
  .mark {
    display: flex;
    padding-top: 2px;
  }
</style>
