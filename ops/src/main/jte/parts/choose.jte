@import io.starwright.ops.console.Page
@import io.starwright.warehouse.overview.Words
@param Page page
@param long total
@param String noun
<input type="hidden" name="search" value="${page.param("search")}">
<div class="chosen">
  <span data-chosen>Tick the ${noun}s to decide about</span>
  @if(total > page.slice().limit())
    <label class="check"><input type="checkbox" name="all" value="true"> or take all ${Words.number(total)} in this list</label>
  @endif
</div>
