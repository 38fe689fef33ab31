@import io.starwright.ops.console.Page
@import io.starwright.ops.report.TextReport
@import io.starwright.routes.files.Failures
@import io.starwright.workflows.Planner
@import java.util.List
@param Page page
@param Planner.Plan plan
@template.layout(page = page, title = "Plan", section = "Loads", content = @`
  <section class="hero" data-state="${plan.failure() == null ? "earlier" : "failed"}">
    <span class="mark">@template.parts.icon(name = plan.failure() == null ? "load" : "failed")</span>
    <div>
      <h1>A load would ${plan.failure() == null ? "do this" : "fail"}</h1>
      <p>As of ${page.time(plan.load().asOf())}. Nothing has changed.</p>
    </div>
    <div class="actions">@if(page.mayOperate())<a class="button primary" href="/loads/new">Start a load</a>@endif</div>
    @if(plan.failure() != null)<pre>${Failures.describe(plan.failure())}</pre>@endif
  </section>
  @if(!plan.questions().isEmpty())
    <section class="hero" data-state="waiting">
      <h2>An operator would be asked about this</h2>
      @template.parts.evidence(String.join("\n", plan.questions()))
    </section>
  @endif
  @for(String change : plan.tableChanges())<p class="notice">It would ${change}</p>@endfor
  @template.parts.counts(plan.findings())
  @for(Planner.Sample sample : plan.samples())
    <section class="card">
      <header><h2>${sample.table()}: ${TextReport.effect(sample.count(), sample.rows())}${sample.rows() > sample.listing().rows().size() ? ", such as" : ""}</h2></header>
      <div class="scroll">
        <table class="nowrap">
          <thead><tr>@for(String column : sample.listing().columns())<th>${column}</th>@endfor</tr></thead>
          <tbody>@for(List<String> row : sample.listing().rows())<tr>@for(String value : row)<td>${value}</td>@endfor</tr>@endfor</tbody>
        </table>
      </div>
    </section>
  @endfor
`)
