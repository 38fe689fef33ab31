@import io.starwright.ops.console.Page
@import io.starwright.warehouse.overview.ErrorEvent
@import io.starwright.warehouse.overview.Slice
@param Page page
@param String table
@param Slice.Of<ErrorEvent> events
@template.layout(page = page, title = "Failed screens of " + table, section = "Quality", content = @`
  <div class="title">
    <h1><a href="/quality">Quality</a> / ${table}</h1>
    <p>
      @if(!page.param("screen").isEmpty())Only the screen ${page.param("screen")} (<a href="${page.with("screen", "", "offset", "")}">all screens</a>).@endif
      @if(!page.param("load").isEmpty())Only load ${page.param("load")} (<a href="${page.with("load", "", "offset", "")}">all loads</a>).@endif
      A row that comes again unchanged is listed only for the load that let it in.
    </p>
  </div>
  <section class="card">
    <header><h2>Failed screens</h2>@template.parts.search(page, "File or value")</header>
    <div class="scroll">
      <table id="events">
        <thead><tr><th>Row</th><th>Screen</th><th class="optional">Action</th><th>Values</th><th class="number optional">Load</th></tr></thead>
        <tbody>
          @for(ErrorEvent event : events.items())
            <tr>
              <th scope="row">${event.place().isEmpty() ? "The whole batch" : event.place()}</th>
              <td><a href="${page.with("screen", event.screen(), "offset", "")}">${event.screen()}</a></td>
              <td class="optional">${event.action()}</td>
              <td class="text">@if(event.values().isEmpty())${event.record()}@else@template.parts.pairs(event.values())@endif</td>
              <td class="number optional"><a href="/loads/${event.loadId()}">${event.loadId()}</a></td>
            </tr>
          @endfor
        </tbody>
      </table>
    </div>
    @template.parts.pager(page, events.total(), "No row has failed a screen here.")
  </section>
`)
