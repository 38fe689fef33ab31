@import io.starwright.ops.docs.Site
@import io.starwright.warehouse.dictionary.StarTable
@import java.util.List
@param Site site
@param StarTable table
@template.docs.tabular(site.columns().dataMap(List.of(table)).without("Target table"), "map")
@for(String query : site.columns().map().queriesOf(table))
  <div class="footnote">Its rows are the result of this query:<pre>${query}</pre></div>
@endfor
