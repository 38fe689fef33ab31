@import io.starwright.ops.console.Page
@param Page page
@param String label
@param String name
@param String value = ""
@param String hint = ""
@param String type = "text"
@param boolean required = false
<label class="field">
  <span>${label} @if(!hint.isEmpty())<small>${hint}</small>@endif</span>
  <input type="${type}" name="${name}" value="${page.entered(name, value)}" required="${required}" autocomplete="off">
</label>
