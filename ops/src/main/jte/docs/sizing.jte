@import io.starwright.ops.docs.Cell
@import io.starwright.ops.docs.Site
@import io.starwright.ops.docs.SizingSheet
@import io.starwright.warehouse.overview.Words
@import io.starwright.warehouse.sizing.Rate
@import io.starwright.warehouse.sizing.Sizing
@import io.starwright.warehouse.sizing.TableSize
@import java.util.Optional
@param Site site
@param SizingSheet sheet
@param boolean isMeasured
!{Sizing sizing = sheet.sizing();}
<div class="title">
  <h1>Sizing</h1>
  @template.docs.download("sizing.csv")
  <p>How large the star is, and how large it will be in six months if it grows as it has.</p>
</div>
@if(sizing.newest() == null)
  @template.docs.unmeasured(isMeasured)
@else
  @if(sheet.lacksGrowth())
    <p class="notice warn">There are too few loads to estimate the growth of every table. That takes loads on ${Rate.FEWEST_DAYS} different days, from the one that filled it.</p>
  @elseif(sheet.isRough())
    <p class="notice warn">Growth is measured over fewer than ${Rate.STEADY_DAYS} days, so the estimates are rough.</p>
  @endif
  <section class="card">
    <dl class="figures body">
      <div><dt>Rows</dt><dd>${sheet.total(size -> Optional.of(size.rows()), Words::number)}</dd></div>
      <div><dt>On disk</dt><dd>${sheet.total(size -> Optional.of(size.diskBytes()), Cell::bytes)}</dd></div>
      <div><dt>Rows in 6 months</dt><dd>${sheet.total(TableSize::futureRows, Words::number)}</dd></div>
      <div><dt>On disk in 6 months</dt><dd>${sheet.total(TableSize::futureDiskBytes, Cell::bytes)}</dd></div>
      <div><dt>Ledger and undo, besides</dt><dd>${Cell.bytes(sizing.ledgerBytes())}</dd></div>
    </dl>
    @template.docs.tabular(sheet.tabular(), "sizing")
    <p class="footnote">
      Measured after load ${sizing.newest().id()}, as of ${site.project().format(sizing.newest().asOf())} (${site.project().zoneName()}).
      @if(sizing.tables().size() < site.dictionary().tables().size())Tables that no load has made yet are left out.@endif
    </p>
  </section>
@endif
<section class="card">
  <header><h2>How it is estimated</h2></header>
  <dl class="method">
    <dt>Row length</dt>
    <dd>The bytes of a row's values before compression, Starwright's own columns included. Texts are averaged over the first ${Words.number(Sizing.SAMPLE)} rows.</dd>
    <dt>Data</dt>
    <dd>Rows times row length. 1 kB is 1,000 bytes.</dd>
    <dt>On disk</dt>
    <dd>What the database reports, with indexes. It gives out whole blocks, so a small table takes more than its data.</dd>
    <dt>New rows a day</dt>
    <dd>The rows that published loads have added, less those that they have removed, divided by the days that have passed. It covers about the last ${Rate.WINDOW_DAYS} days of loads, by their as-of. The day that filled the table is left out, as it brings the past. An aggregate or a bridge is taken to grow by the same share as the table that it belongs to. That is too much for an aggregate that does not group by time.</dd>
    <dt>In 6 months</dt>
    <dd>A straight line over ${TableSize.SIX_MONTHS_IN_DAYS} days, with no seasons. On disk, a new row takes what the present ones do or, in a table of under ${Words.number(TableSize.ROWS_TO_TRUST_DISK)} rows, its length.</dd>
  </dl>
</section>
