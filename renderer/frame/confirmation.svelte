<script lang="ts">
  import Dialog from '../parts/dialog.svelte';
  import { ui, type Confirmation } from '../ui-state.svelte.ts';

  const { confirmation }: { confirmation: Confirmation } = $props();

  function close(): void {
    ui.overlay = undefined;
  }

  function agree(): void {
    confirmation.proceed();
    close();
  }
</script>

<Dialog label={confirmation.title} width={400} onclose={close}>
  <div class="body">
    <h2>{confirmation.title}</h2>
    <p class="soft prose">{confirmation.text}</p>
    <div class="line">
      <button class="button" onclick={close}>Cancel</button>
      <button class="button primary" onclick={agree}>{confirmation.verb}</button>
    </div>
  </div>
</Dialog>

<style>
  .body {
    display: grid;
    gap: 6px;
    padding: 20px;
  }
  h2 {
    font-size: 14px;
  }
  .line {
    justify-content: end;
    margin-top: 14px;
  }
</style>
