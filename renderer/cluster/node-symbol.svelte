<script lang="ts">
  import { NODE_STATES, type NodeMark } from './node-layout.ts';

  const { state }: { state: NodeMark } = $props();
  const { tone, shape } = $derived(NODE_STATES[state]);
</script>

<svg width="10" height="10" aria-hidden="true" data-tone={tone}><path d="M0 0{shape(10)}" /></svg>

<style>
  path {
    fill: var(--tone);
  }
  [data-tone='healthy'] {
    opacity: 0.6;
  }
</style>
