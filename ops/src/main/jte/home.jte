@import io.starwright.ops.console.Grid
@import io.starwright.ops.console.Page
@import io.starwright.warehouse.ledger.Load
@import io.starwright.warehouse.overview.Freshness
@import io.starwright.warehouse.overview.Words
@import io.starwright.workflows.Status
@import io.starwright.workflows.server.Job
@import java.time.Duration
@import java.util.List
@param Page page
@param Status status
@param Grid grid
@param List<Job<?>> jobs
@template.layout(page = page, title = "Home", section = "Home", refreshSeconds = status.verdict() == Status.Verdict.RUNNING || !jobs.isEmpty() ? 2 : 15, content = @`
  <section class="hero" data-state="${status.verdict().word()}">
    <span class="mark">@template.parts.icon(status.verdict().word())</span>
    <div>
      <h1>${status.headline()}</h1>
      <p>${status.detail()}</p>
    </div>
    <div class="actions">
      @if(status.latest() != null)
        <a class="button ${status.latest().status() == Load.Status.PUBLISHED ? "" : "primary"}" href="/loads/${status.latest().id()}">Open load ${status.latest().id()}</a>
      @endif
      @if(page.mayOperate())<a class="button" href="/loads/new">Start a load</a>@endif
    </div>
  </section>
  @for(Job<?> job : jobs)
    <p class="notice"><a href="/jobs/${job.id()}">${job.title()}</a>, for ${job.by()}, is ${job.state().word()}.</p>
  @endfor
  <div class="columns">
    <div>
      <section class="card">
        <header><h2>Needs a person</h2></header>
        @template.parts.taskList(page, status.tasks())
      </section>
      <section class="card">
        <header><h2>Last and next loads</h2><span class="quiet">${page.project().zoneName()}</span></header>
        <ul class="rows">
          @if(status.latest() != null)
            <li>
              <div><a href="/loads/${status.latest().id()}">Load ${status.latest().id()}</a><p>by ${status.latest().startedBy()}, ${page.time(status.latest().startedAt())}</p></div>
              @template.parts.badge(status.latest().status().word())
            </li>
          @endif
          @for(Status.Outlook outlook : status.schedules())
            <li>
              <div><b>${outlook.schedule().name()}</b><p>${outlook.rule()}${outlook.deadline() == null ? "" : "; due by " + page.time(outlook.deadline())}</p></div>
              @if(outlook.isLate())@template.parts.badge("late")@endif
              @if(outlook.next() != null)@template.parts.when(page, outlook.next())@endif
            </li>
          @endfor
          @if(status.schedules().isEmpty())
            <li class="quiet"><div>No load is scheduled. Add <code>schedules</code> to the model.</div></li>
          @endif
        </ul>
      </section>
    </div>
    <section class="card">
      <header><h2>Freshness</h2></header>
      <div class="scroll">
        <table id="freshness">
          <thead><tr><th>Table</th><th>New data</th><th class="optional">As of</th><th class="number optional">Rows</th></tr></thead>
          <tbody>
            @for(Freshness table : status.tables())
              <tr>
                <th scope="row">${table.table()}</th>
                @if(table.last() == null)
                  <td colspan="3">@template.parts.badge("empty", "never loaded")</td>
                @else
                  <td><a class="plain" href="/loads/${table.last().loadId()}">@template.parts.badge(table.isStale() ? "stale" : page.project().isToday(table.last().loadedAt()) ? "current" : "earlier", (table.isStale() ? "stale, " : "") + Words.relative(table.last().loadedAt()))</a></td>
                  <td class="optional nowrap">${page.time(table.last().asOf())}</td>
                  <td class="number optional">${Words.number(table.last().rowsWritten())}</td>
                @endif
              </tr>
            @endfor
          </tbody>
        </table>
      </div>
    </section>
  </div>
  @if(!grid.columns().isEmpty())
    @template.parts.grid(page, grid)
    <div class="columns">
      @template.parts.chart(grid, "Rows read", grid.mostRows(), column -> column.load().rowsRead(), rows -> Words.number(rows))
      @template.parts.chart(grid, "Duration", grid.longest().toMillis(), column -> column.work().toMillis(), millis -> Words.duration(Duration.ofMillis(millis)))
    </div>
  @endif
`)
