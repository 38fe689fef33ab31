@import io.starwright.ops.docs.Diagram
@import io.starwright.ops.docs.Site
@import io.starwright.warehouse.dictionary.StarTable
@import java.util.List
@param Site site
@param StarTable table
<div class="title">
  <h1>${table.name()} @template.docs.kind(table)</h1>
  @if(!table.description().isEmpty())<p class="lines lead">${table.description()}</p>@endif
  <p>
    @template.docs.rule(table.grain())
    @if(!table.belongsTo().isEmpty())It belongs to <a href="${Site.pageOf(table.belongsTo())}">${table.belongsTo()}</a>.@endif
  </p>
</div>
!{Diagram diagram = site.diagramOf(table);}
@if(diagram.boxes().size() > 1 && !table.name().equals(io.starwright.config.model.Audit.TABLE))
  <section class="card">
    <header><h2>Joins</h2></header>
    @template.docs.figure(diagram, table.name())
  </section>
@endif
<section class="card">
  <header><h2>Columns</h2></header>
  @template.docs.tabular(site.columns().dictionary(table).without("Table"), "dictionary")
</section>
<section class="card">
  <header><h2>Where they come from</h2></header>
  @template.docs.mapping(site, table)
</section>
!{List<StarTable> derived = site.dictionary().belongingTo(table);}
@if(!derived.isEmpty())
  <section class="card">
    <header><h2>Tables that belong to it</h2></header>
    @template.docs.tableList(derived)
  </section>
@endif
