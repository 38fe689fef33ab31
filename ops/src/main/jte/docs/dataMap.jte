@import io.starwright.ops.docs.Site
@import io.starwright.warehouse.dictionary.StarTable
@param Site site
<div class="title">
  <h1>Logical data map</h1>
  @template.docs.find("data-map.csv")
  <p>Where each column comes from, and by which rule. <i>SCD</i> 0 keeps the first value, 1 the latest, 2 each as a version, and 3 the latest and the one before. <code>(?)</code> marks a source that a query leaves open.</p>
</div>
@for(StarTable table : site.dictionary().tables())
  <section class="card" data-findable>
    @template.docs.heading(table)
    @template.docs.mapping(site, table)
  </section>
@endfor
<p class="empty" id="unfound" hidden>Nothing has that word.</p>
