<span class="tag" title="Marked as production">prod</span>

<style>
  span {
    color: var(--production);
  }
</style>
