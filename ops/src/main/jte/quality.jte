@import io.starwright.ops.console.Grid
@import io.starwright.ops.console.Page
@import io.starwright.warehouse.overview.Backlog
@import io.starwright.warehouse.overview.TableQuality
@import io.starwright.warehouse.overview.Words
@import java.util.List
@param Page page
@param List<TableQuality> tables
@template.layout(page = page, title = "Quality", section = "Quality", content = @`
  <div class="title">
    <h1>Quality</h1>
    <p>${tables.isEmpty() ? "No rows have been loaded yet." : "The share of each load's rows that were tagged or quarantined. A bar or a screen leads to its rows."}</p>
  </div>
  @for(TableQuality table : tables)
    !{String events = "/quality/" + Page.encode(table.table()); String quarantine = Backlog.pathOf(Backlog.Kind.QUARANTINE, table.table()); TableQuality.InLoad latest = table.latest();}
    <section class="card">
      <header>
        <h2>${table.table()}</h2>
        <span class="quiet">
          Load ${latest.loadId()} read ${Words.counted(latest.read(), "row")}:
          <a href="${events}?load=${latest.loadId()}">${Words.number(latest.tagged())} tagged</a>,
          <a href="${quarantine}">${Words.number(latest.quarantined())} quarantined</a>${table.screens().isEmpty() ? ". It has no screens." : ""}
        </span>
      </header>
      @if(table.worstShare() > 0)
        <div class="chart">
          <div class="axis"><span>${Words.percent(table.worstShare())}</span><span>0</span></div>
          <div class="bars">
            @for(TableQuality.InLoad load : table.loads())
              !{String text = "Load " + load.loadId() + ", as of " + page.time(load.asOf()) + ": " + Words.number(load.tagged()) + " tagged and " + Words.number(load.quarantined()) + " quarantined of " + Words.number(load.read());}
              <a href="${load.tagged() == 0 && load.quarantined() > 0 ? quarantine : events + "?load=" + load.loadId()}" title="${text}" aria-label="${text}" data-state="published"><span style="height:${Grid.percent(load.flawedShare() / table.worstShare())}"></span></a>
            @endfor
          </div>
          <div class="ends"><span>load ${table.loads().get(0).loadId()}</span><span>load ${latest.loadId()}</span></div>
        </div>
      @endif
      @if(!table.screens().isEmpty())
        <div class="scroll">
          <table>
            <thead><tr><th>Screen</th><th class="optional">Rule</th><th class="optional">Category</th><th class="optional">Severity</th><th class="optional">Action</th><th>Last time</th><th class="number">Events</th></tr></thead>
            <tbody>
              @for(TableQuality.ScreenResult screen : table.screens())
                <tr>
                  <th scope="row"><a href="${events}?screen=${Page.encode(screen.screen())}">${screen.screen()}</a></th>
                  <td class="optional text">${screen.rule()}</td>
                  <td class="optional">${screen.category()}</td><td class="optional">${screen.severity()}</td><td class="optional">${screen.action()}</td>
                  <td title="Load ${screen.lastLoadId()}">!{boolean passed = screen.failed() == 0;}@template.parts.badge(passed ? "done" : "open", passed ? "passed" : screen.kind().equals("drift") ? "drifted" : Words.number(screen.failed()) + " of " + Words.number(screen.screened()) + " failed")</td>
                  <td class="number">${Words.number(screen.events())}</td>
                </tr>
              @endfor
            </tbody>
          </table>
        </div>
      @endif
    </section>
  @endfor
`)
