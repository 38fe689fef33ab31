@import io.starwright.config.model.Dimension
@import io.starwright.ops.console.Page
@import io.starwright.warehouse.overview.DoubtfulPair
@import io.starwright.warehouse.overview.Slice
@import io.starwright.workflows.OpenTask
@import java.util.Optional
@param Page page
@param Dimension dimension
@param Slice.Of<DoubtfulPair> pairs
@param Optional<OpenTask> task
@template.layout(page = page, title = "Doubtful matches of " + dimension.name(), section = "Tasks", content = @`
  <div class="title">
    <h1>Doubtful matches of ${dimension.name()}</h1>
    <p>Until you decide, the two records of a pair are different members. Your word holds in all later loads.</p>
  </div>
  <section class="card">
    <header><h2>Pairs, the likeliest first</h2>@template.parts.search(page, "Key or value")</header>
    @template.parts.pager(page, pairs.total(), "No pair is in doubt.")
  </section>
  @for(DoubtfulPair pair : pairs.items())
    <section class="card">
      <header><h2>Score ${pair.score()}</h2><span class="quiet">by ${pair.rule()}, since <a href="/loads/${pair.loadId()}">load ${pair.loadId()}</a></span></header>
      <div class="scroll">
        <table>
          <thead><tr><th>Column</th><th>${pair.one()}</th><th>${pair.other()}</th><th>Why</th></tr></thead>
          <tbody>
            @for(DoubtfulPair.Comparison column : pair.columns())
              <tr><th scope="row">${column.column()}</th><td class="text">${column.one()}</td><td class="text">${column.other()}</td><td class="quiet">${column.why()}</td></tr>
            @endfor
          </tbody>
        </table>
      </div>
      @if(page.mayOperate())
        <form class="body fields" method="post" action="${page.path()}">
          @template.parts.hidden(page)
          <%-- Enter must not stand for either answer. --%>
          <button hidden disabled></button>
          <input type="hidden" name="one" value="${pair.one()}">
          <input type="hidden" name="other" value="${pair.other()}">
          @template.parts.field(page, "Why", "reason")
          <button class="primary" name="action" value="same">Same</button>
          <button name="action" value="different">Different</button>
        </form>
      @endif
    </section>
  @endfor
  @if(page.mayOperate())
    <details class="card">
      <summary><h2>Any other two records</h2></summary>
      <form class="body fields" method="post" action="${page.path()}">
        @template.parts.hidden(page)
        <%-- Enter must not stand for either answer. --%>
        <button hidden disabled></button>
        @template.parts.field(page, "One key", "one")
        @template.parts.field(page, "The other", "other")
        @template.parts.field(page, "Why", "reason")
        <button name="action" value="same">Join them</button>
        <button name="action" value="different">Keep them apart</button>
      </form>
    </details>
  @endif
  @if(task.isPresent())@template.parts.task(page, task.get())@endif
`)
