@param String state
@param String label = null
<span class="badge" data-state="${state}">@template.parts.icon(state)${label == null ? state : label}</span>
