@param String name
<svg class="icon" aria-hidden="true"><use href="/assets/icons.svg#${name}"></use></svg>
