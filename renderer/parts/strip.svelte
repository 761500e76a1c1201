<script lang="ts">
  import type { StatusSpan } from '../../shared/window.ts';
  import { ui } from '../ui-state.svelte.ts';
  import { slices, stripWords } from './strip.ts';

  interface Props {
    spans: readonly StatusSpan[];
    bars: number;
    /** Pixels from one bar to the next. */
    pitch?: number;
    height?: number;
  }

  /** Worse is taller, so that the strip reads without its colours. */
  const HEIGHTS = {
    gap: 1 / 16,
    unknown: 3 / 16,
    healthy: 7 / 16,
    progressing: 10 / 16,
    degraded: 13 / 16,
    critical: 1,
  };

  const { spans, bars, pitch = 4, height = 16 }: Props = $props();
  const states = $derived(slices(spans, ui.now, bars));

  function outline(state: string, share: number): string {
    const bar = `v-${Math.round(share * height)}h${pitch - 1}V${height}z`;
    return states.map((held, index) => (held === state ? `M${index * pitch} ${height}${bar}` : '')).join('');
  }
</script>

<svg width={bars * pitch - 1} {height} role="img">
  <title>{stripWords(spans, ui.now)}</title>
  {#each Object.entries(HEIGHTS) as [state, share] (state)}
    <path data-tone={state} d={outline(state, share)} />
  {/each}
</svg>

<style>
  svg {
    display: block;
  }
  path {
    fill: var(--tone);
  }
  [data-tone='healthy'] {
    opacity: 0.6;
  }
  [data-tone='gap'] {
    opacity: 0.45;
  }
</style>
