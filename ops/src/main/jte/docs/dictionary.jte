@import io.starwright.ops.docs.Site
@import io.starwright.warehouse.dictionary.StarTable
@param Site site
<div class="title">
  <h1>Data dictionary</h1>
  @template.docs.find("dictionary.csv")
  <p>What each table and column means. <i>History</i> says which value a dimension keeps when its source changes.</p>
</div>
@for(StarTable table : site.dictionary().tables())
  <section class="card" data-findable>
    @template.docs.heading(table)
    @template.docs.tabular(site.columns().dictionary(table).without("Table"), "dictionary")
  </section>
@endfor
<p class="empty" id="unfound" hidden>Nothing has that word.</p>
