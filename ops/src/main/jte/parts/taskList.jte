@import io.starwright.ops.console.Page
@import io.starwright.warehouse.overview.Backlog
@import io.starwright.workflows.OpenTask
@import java.util.List
@param Page page
@param List<OpenTask> tasks
@if(tasks.isEmpty())
  <p class="empty">@template.parts.icon("done") Nothing needs a person.</p>
@endif
<ul class="tasks">
  @for(OpenTask task : tasks)
    <li>
      <span class="mark" data-state="${task.work().kind() == Backlog.Kind.LOAD ? "waiting" : "open"}">@template.parts.icon(task.work().kind().word())</span>
      <div>
        <a href="${task.work().path()}">${task.work().title()}</a>
        <p>${task.work().summary()}</p>
      </div>
      <div class="aside">
        @if(task.isEscalated())@template.parts.badge("late", "escalated")@endif
        <span>${task.assignee() == null ? "unclaimed" : task.assignee()}</span>
        @if(task.work().since() != null)@template.parts.when(page, task.work().since())@endif
      </div>
    </li>
  @endfor
</ul>
