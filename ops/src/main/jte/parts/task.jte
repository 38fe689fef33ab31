@import io.starwright.ops.console.Page
@import io.starwright.workflows.OpenTask
@param Page page
@param OpenTask task
!{String address = "/tasks/" + Page.encode(task.id());}
<section class="card" id="task">
  <header>
    <h2>Task</h2>
    @if(task.isEscalated())@template.parts.badge("late", "escalated")@endif
    <span class="quiet">${task.assignee() == null ? "Nobody has claimed it" : "Assigned to " + task.assignee()}</span>
    @if(page.mayOperate())
      <form class="inline" method="post" action="${address}/${task.assignee() == null ? "claim" : "release"}">
        @template.parts.hidden(page)
        <button>${task.assignee() == null ? "Claim" : "Release"}</button>
      </form>
      <form class="inline" method="post" action="${address}/assign">
        @template.parts.hidden(page)
        <input name="assignee" placeholder="Somebody's name" aria-label="Assignee" required>
        <button>Assign</button>
      </form>
    @endif
  </header>
  @for(OpenTask.Remark comment : task.comments())
    <div class="comment"><b>${comment.by()}</b> @template.parts.when(page, comment.at())<p class="lines">${comment.text()}</p></div>
  @endfor
  @if(page.mayOperate())
    <form class="body inline wide" method="post" action="${address}/comment">
      @template.parts.hidden(page)
      <input name="text" value="${page.entered("text", "")}" placeholder="Tell the others what you have found" aria-label="Comment" required>
      <button>Comment</button>
    </form>
  @endif
</section>
