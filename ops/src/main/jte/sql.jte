@import io.starwright.ops.console.Page
@import io.starwright.warehouse.overview.LoadSummary
@param Page page
@param LoadSummary load
@param String sql
@param boolean isCut
@template.layout(page = page, title = "The SQL of load " + load.id(), section = "Loads", content = @`
  <div class="title">
    <h1><a href="/loads/${load.id()}">Load ${load.id()}</a> / SQL</h1>
    <a class="button" href="/api/loads/${load.id()}/sql">Download</a>
  </div>
  @if(isCut)<p class="notice">This is only the start. The download has it all.</p>@endif
  <pre class="card body">${sql}</pre>
`)
