@import io.starwright.ops.console.Page
@import io.starwright.warehouse.overview.QuarantinedRow
@import io.starwright.warehouse.overview.Slice
@import io.starwright.workflows.OpenTask
@import java.util.Optional
@param Page page
@param String table
@param Slice.Of<QuarantinedRow> rows
@param Optional<OpenTask> task
@template.layout(page = page, title = "Quarantine of " + table, section = "Tasks", content = @`
  <div class="title">
    <h1>Quarantine of ${table}</h1>
    <p>${task.map(open -> open.work().summary() + ". Open one to correct it.").orElse("No row needs a person now.")}</p>
  </div>
  <section class="card">
    <header><h2>Open rows</h2>@template.parts.search(page, "File, reason or value")</header>
    <form method="post" action="${page.path()}" data-choices="entries">
      <div class="scroll">
        <table id="rows">
          <thead>
            <tr>
              @if(page.mayOperate())<th class="tick"><input type="checkbox" data-all aria-label="All on this page"></th>@endif
              @template.parts.sort(page, "place", "Row")
              @template.parts.sort(page, "reason", "Reason")
              <th class="optional">Values</th>
              @template.parts.sort(page, "load", "Load", true, true)
            </tr>
          </thead>
          <tbody>
            @for(QuarantinedRow row : rows.items())
              <tr>
                @if(page.mayOperate())<td class="tick"><input type="checkbox" name="entries" value="${row.entry()}" aria-label="${row.place()}"></td>@endif
                <th scope="row"><a href="${page.path()}/${Page.encode(row.entry())}">${row.place()}</a></th>
                <td class="text">${row.reason()} @if(row.waits())@template.parts.badge("expected", "loads by itself")@endif</td>
                <td class="optional text">@if(row.values().isEmpty())<code>${row.record()}</code>@else@template.parts.pairs(row.values())@endif</td>
                <td class="number optional"><a href="/loads/${row.loadId()}">${row.loadId()}</a></td>
              </tr>
            @endfor
          </tbody>
        </table>
      </div>
      @template.parts.pager(page, rows.total(), "The quarantine is empty.")
      @if(page.mayOperate() && rows.total() > 0)
        <div class="bulk">
          @template.parts.hidden(page)
          @template.parts.choose(page, rows.total(), "row")
          <div class="fields">
            @template.parts.field(page, "Why", "reason")
            <button name="action" value="replay">${rows.items().stream().allMatch(QuarantinedRow::needsApproval) ? "Approve" : "Replay as they are"}</button>
            <button class="danger" name="action" value="discard">Discard</button>
          </div>
        </div>
      @endif
    </form>
  </section>
  @if(task.isPresent())@template.parts.task(page, task.get())@endif
`)
