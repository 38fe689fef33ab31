@import io.starwright.ops.console.Grid
@import io.starwright.ops.console.Page
@import java.util.List
@import java.util.Map
@param Page page
@param Grid grid
<section class="card">
  <header>
    <h2>Recent loads, step by step</h2>
    <ul class="legend">
      @for(Map.Entry<String, String> key : List.of(Map.entry("done", "done"), Map.entry("slow", "slower than usual"), Map.entry("waiting", "waiting"), Map.entry("failed", "failed"), Map.entry("unreached", "never started")))
        <li><span class="cell" data-state="${key.getKey()}">@template.parts.icon(key.getKey())</span> ${key.getValue()}</li>
      @endfor
    </ul>
  </header>
  <div class="scroll body">
    <table class="grid">
      <thead>
        <tr>
          <th scope="col">Load</th>
          @for(Grid.Column column : grid.columns())
            <th scope="col"><a href="/loads/${column.load().id()}" data-state="${column.load().status().word()}" title="${column.load().status().word()}, ${page.time(column.load().startedAt())}">${column.load().id()}</a></th>
          @endfor
        </tr>
      </thead>
      <tbody>
        @for(Grid.Row row : grid.rows())
          <tr>
            <th scope="row">${row.name()}</th>
            @for(Grid.Cell cell : row.cells())
              <td><a class="cell" href="/loads/${cell.loadId()}" data-state="${cell.state()}" title="${cell.description()}" aria-label="${cell.description()}" tabindex="-1">@template.parts.icon(cell.state())</a></td>
            @endfor
          </tr>
        @endfor
      </tbody>
    </table>
  </div>
</section>
