@import io.starwright.ops.console.Page
@import io.starwright.warehouse.overview.RecordedDecision
@import io.starwright.warehouse.overview.Slice
@param Page page
@param Slice.Of<RecordedDecision> decisions
@template.layout(page = page, title = "Decisions", section = "Decisions", content = @`
  <div class="title"><h1>Decisions</h1><p>They outlive an undo or a rebuild, until somebody withdraws them.</p></div>
  <section class="card">
    <header><h2>Newest first</h2>@template.parts.search(page, "Key, person or reason")</header>
    @template.parts.decisionList(page, decisions.items())
    @template.parts.pager(page, decisions.total(), "Nobody has decided anything yet.")
  </section>
`)
