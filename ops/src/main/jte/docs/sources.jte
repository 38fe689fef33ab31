@import io.starwright.ops.docs.Site
@import io.starwright.ops.docs.SourceReport
@import io.starwright.warehouse.sizing.Rate
@param Site site
@param SourceReport report
@param boolean isMeasured
<div class="title">
  <h1>Source systems</h1>
  <p>Where the data comes from, who answers for it, and how much of it arrives.</p>
</div>
@if(report.volumes().isEmpty())
  @template.docs.unmeasured(isMeasured)
@elseif(report.lacksRates())
  <p class="notice warn">There are too few loads to give every daily volume. That takes loads on ${Rate.FEWEST_DAYS} different days.</p>
@endif
<section class="card">
  <header><h2>Systems</h2>@template.docs.download("sources.csv")</header>
  @template.docs.tabular(report.systems(), "systems")
</section>
<section class="card">
  <header><h2>Their tables</h2>@template.docs.download("source-tables.csv")</header>
  @template.docs.tabular(report.shownTables(), "systems")
</section>
<section class="card">
  <header><h2>How it is measured</h2></header>
  <dl class="method">
    <dt>Rows and size</dt>
    <dd>The newest content of each file that a published load has read, or all the changes of a table that is read by its changes. Rows are lines less the header. A source that is not delimited text is measured as such text. A table that is only looked up has no figures.</dd>
    <dt>A day</dt>
    <dd>All that was delivered, divided by the days that have passed. A file that has changed counts whole, and one that has not counts nothing. It covers about the last ${Rate.WINDOW_DAYS} days of loads, by their as-of. The table's first day is left out, as it brings the past.</dd>
  </dl>
</section>
