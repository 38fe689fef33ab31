@import io.starwright.ops.console.Page
@import io.starwright.warehouse.overview.Slice
@import io.starwright.warehouse.overview.Words
@param Page page
@param long total
@param String ifNone
!{Slice slice = page.slice(); long end = Math.min(total, slice.offset() + slice.limit());}
@if(total == 0)
  <p class="empty">${slice.search().isBlank() ? ifNone : "Nothing here holds that text."}</p>
@else
  <nav class="pager" aria-label="Pages">
    <span>${Words.number(Math.min(total, slice.offset() + 1))} to ${Words.number(end)} of ${Words.number(total)}</span>
    @if(slice.offset() > 0)<a class="button" href="${page.with("offset", String.valueOf(Math.max(0, slice.offset() - slice.limit())))}">Previous</a>@endif
    @if(end < total)<a class="button" href="${page.with("offset", String.valueOf(end))}">Next</a>@endif
  </nav>
@endif
