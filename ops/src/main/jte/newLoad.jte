@import io.starwright.ops.console.Page
@param Page page
@template.layout(page = page, title = "Start a load", section = "Loads", content = @`
  <div class="title"><h1>Start a load</h1></div>
  <form class="card body stack narrow" method="post" action="/loads">
    @template.parts.hidden(page)
    @template.parts.field(page = page, label = "As of", name = "as_of", hint = "such as 2024-03-01 06:30, in " + page.project().zoneName() + "; empty for now")
    <fieldset>
      <legend>Read only the sources of <small>tick none for all</small></legend>
      @for(String table : page.project().loadedTables())
        <label class="check"><input type="checkbox" name="tables" value="${table}"> ${table}</label>
      @endfor
    </fieldset>
    <fieldset>
      <legend>For this load only</legend>
      @template.parts.guards(page)
    </fieldset>
    <div class="actions">
      <button formaction="/plans">Plan: show what would change</button>
      <button class="primary">Start the load</button>
    </div>
  </form>
`)
