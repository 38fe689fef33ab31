@import io.starwright.ops.console.Page
@import io.starwright.warehouse.overview.Backlog
@import io.starwright.warehouse.overview.Words
@import io.starwright.workflows.OpenTask
@import java.util.List
@param Page page
@param List<OpenTask> tasks
@param List<Backlog> backlog
!{List<Backlog> resting = backlog.stream().filter(work -> !work.needsPerson()).toList();}
@template.layout(page = page, title = "Tasks", section = "Tasks", refreshSeconds = 15, content = @`
  <div class="title"><h1>Tasks</h1><p>A task closes by itself when its work is gone.</p></div>
  <section class="card">
    <header><h2>Needs a person</h2></header>
    @template.parts.taskList(page, tasks)
  </section>
  @if(!resting.isEmpty())
    <section class="card">
      <header><h2>Needs nobody now</h2></header>
      <ul class="rows">
        @for(Backlog work : resting)
          <li>
            @if(work.kind() == Backlog.Kind.MISSING)
              <div><a href="${work.path()}?state=all">Missing members of ${work.subject()}</a><p>${Words.counted(work.resting(), "key")} expected, waited for or accepted</p></div>
            @else
              <div><a href="${work.path()}">Quarantine of ${work.subject()}</a><p>${Words.counted(work.resting(), "row")} waiting for a member or a time</p></div>
            @endif
          </li>
        @endfor
      </ul>
    </section>
  @endif
`)
