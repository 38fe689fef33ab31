@import io.starwright.ops.console.JobView
@import io.starwright.ops.console.Page
@import io.starwright.warehouse.overview.LoadSummary
@import io.starwright.workflows.server.Job
@import java.util.Optional
@param Page page
@param JobView job
@param String next
@param Optional<LoadSummary> ahead
@template.layout(page = page, title = job.title(), refreshSeconds = job.isOver() ? 0 : 1, content = @`
  <section class="hero" data-state="${job.state().word()}">
    <span class="mark">@template.parts.icon(job.state().word())</span>
    <div>
      <h1>${job.title()}: ${job.state().word()}</h1>
      @if(job.state() == Job.State.QUEUED && ahead.isPresent())
        <p>It is next after <a href="/loads/${ahead.get().id()}">load ${ahead.get().id()}</a>. This page then tells how it went.</p>
      @elseif(!job.isOver())
        <p>This page tells how it went as soon as it is done.</p>
      @endif
    </div>
    <div class="actions"><a class="button" href="${next}">Go back</a></div>
    @if(job.report() != null)<pre>${job.report()}</pre>@endif
  </section>
`)
