@import io.starwright.ops.console.Page
@import io.starwright.ops.report.TextTable
@import io.starwright.warehouse.dictionary.StarColumn
@import io.starwright.warehouse.dictionary.StarTable
@import io.starwright.warehouse.overview.Words
@import io.starwright.warehouse.query.Queries
@import java.util.List
@param Page page
@param String sql
@param List<StarTable> tables
@param boolean asWritten = false
@param Queries.Excerpt result = null
@param String error = ""
@template.layout(page = page, title = "Query", section = "Query", content = @`
  <div class="title"><h1>Query</h1><p>Write it against the facts. An aggregate answers where it gives the same result.</p></div>
  <div class="workbench">
    <div>
      <form id="query" class="card body stack" method="post" action="/query">
        @template.parts.hidden(page)
        <textarea name="sql" aria-label="SQL" rows="9" spellcheck="false" required autofocus placeholder="select count(*) from ${tables.get(0).name()}">${sql}</textarea>
        <div class="actions">
          <label class="check"><input type="checkbox" name="as_written" value="true" checked="${asWritten}"> Use no aggregate</label>
          <button class="primary" title="Ctrl+Enter">Run</button>
        </div>
      </form>
      @if(!error.isEmpty())<p class="notice bad lines" role="alert">${error}</p>@endif
      @if(result != null)
        !{List<Boolean> isNumeric = TextTable.numericColumns(result.listing());}
        <section class="card" id="result">
          <header><h2>${Words.counted(result.listing().rows().size(), "row")} in ${Words.duration(result.time())}</h2><p id="route">${result.route().describe()}</p></header>
          <div class="scroll">
            <table class="nowrap">
              <thead><tr>@for(int i = 0; i < isNumeric.size(); i++)<th class="${isNumeric.get(i) ? "number" : ""}">${result.listing().columns().get(i)}</th>@endfor</tr></thead>
              <tbody>
                @for(List<String> row : result.listing().rows())
                  <tr>@for(int i = 0; i < row.size(); i++)<td class="${isNumeric.get(i) ? "number" : ""}">@if(row.get(i) == null)<small>null</small>@else${row.get(i)}@endif</td>@endfor</tr>
                @endfor
              </tbody>
            </table>
          </div>
          @if(result.isCut())<p class="pager">This is not all of the result. <code>starwright query --format csv</code> gives it whole.</p>@endif
        </section>
      @endif
    </div>
    <aside class="card body" aria-label="Tables">
      @for(StarTable table : tables)
        <details>
          <summary title="${table.description()}"><code>${table.name()}</code></summary>
          <ul>@for(StarColumn column : table.columns())<li title="${column.description()}"><code>${column.name()}</code></li>@endfor</ul>
        </details>
      @endfor
    </aside>
  </div>
`)
