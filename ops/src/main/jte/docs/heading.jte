@import io.starwright.ops.docs.Site
@import io.starwright.warehouse.dictionary.StarTable
@param StarTable table
<header>
  <div>
    <h2><a href="${Site.pageOf(table.name())}">${table.name()}</a> @template.docs.kind(table)</h2>
    <p><span class="lines">${table.description()}</span> <span class="quiet">@template.docs.rule(table.grain())</span></p>
  </div>
</header>
