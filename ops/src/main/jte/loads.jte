@import io.starwright.ops.console.Page
@import io.starwright.warehouse.ledger.Load
@import io.starwright.warehouse.overview.LoadSummary
@import io.starwright.warehouse.overview.Slice
@import io.starwright.warehouse.overview.Words
@import java.util.List
@param Page page
@param Slice.Of<LoadSummary> loads
@template.layout(page = page, title = "Loads", section = "Loads", content = @`
  <div class="title">
    <h1>Loads</h1>
    @if(page.mayOperate())<a class="button primary" href="/loads/new">Start a load</a>@endif
    <p>A number that is not here belongs to the publishing of a <a href="/decisions">decision</a>.</p>
  </div>
  <section class="card">
    <header>
      <nav class="tabs" aria-label="Status">
        @for(String status : List.of("", "published", "failed", "waiting", "undone"))
          <a class="capital" href="${page.with("status", status, "offset", "")}" aria-current="${String.valueOf(page.param("status").equals(status))}">${status.isEmpty() ? "All" : status}</a>
        @endfor
      </nav>
      @template.parts.search(page, "Who started it, or its error")
    </header>
    <div class="scroll">
      <table id="loads">
        <thead><tr><th>Load</th><th>Status</th><th>Started</th><th class="optional">By</th><th class="optional">As of</th><th class="number optional">Took</th><th class="number optional">Read</th><th class="number optional">Written</th><th class="number optional">Quarantined</th></tr></thead>
        <tbody>
          @for(LoadSummary load : loads.items())
            <tr>
              <th scope="row"><a href="/loads/${load.id()}">Load ${load.id()}</a> <span class="quiet">${load.load().kind() == Load.Kind.RUN ? "" : load.load().kind().word()}</span></th>
              <td title="${load.load().error()}">@template.parts.badge(load.status().word())</td>
              <td>@template.parts.when(page, load.startedAt())</td>
              <td class="optional">${load.startedBy()}</td>
              <td class="optional nowrap">${page.time(load.load().asOf())}</td>
              <td class="number optional">${Words.duration(load.elapsed())}</td>
              @for(long rows : List.of(load.rowsRead(), load.rowsWritten(), load.rowsQuarantined()))
                <td class="number optional">${load.status() == Load.Status.PUBLISHED || rows > 0 ? Words.number(rows) : ""}</td>
              @endfor
            </tr>
          @endfor
        </tbody>
      </table>
    </div>
    @template.parts.pager(page, loads.total(), "There is no such load.")
  </section>
`)
