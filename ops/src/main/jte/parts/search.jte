@import io.starwright.ops.console.Page
@import java.util.List
@param Page page
@param String placeholder
<form class="search" role="search" action="${page.path()}">
  @for(String kept : List.of("state", "status", "screen", "load", "sort"))
    @if(!page.param(kept).isEmpty())<input type="hidden" name="${kept}" value="${page.param(kept)}">@endif
  @endfor
  <input type="search" name="search" value="${page.param("search")}" placeholder="${placeholder}" aria-label="${placeholder}">
  <button>Search</button>
</form>
