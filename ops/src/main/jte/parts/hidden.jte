@import io.starwright.ops.console.Page
@param Page page
@param String next = null
<input type="hidden" name="csrf" value="${page.csrf()}">
<input type="hidden" name="back" value="${page.with()}">
@if(next != null)<input type="hidden" name="next" value="${next}">@endif
