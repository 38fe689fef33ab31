@param boolean isMeasured
<p class="notice warn">
  @if(isMeasured)
    Nothing has been loaded yet, so there is nothing to measure. The figures come with the first load.
  @else
    The warehouse was not read for this page, so it has no figures.
  @endif
</p>
