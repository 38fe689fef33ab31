@import io.starwright.ops.console.Page
@import io.starwright.warehouse.ledger.Action
@import io.starwright.warehouse.overview.RecordedDecision
@import io.starwright.warehouse.overview.Words
@import java.util.List
@param Page page
@param List<RecordedDecision> decisions
<ul class="decisions">
  @for(RecordedDecision decision : decisions)
    <li class="${decision.withdrawal() == null ? "" : "withdrawn"}">
      <span class="tag">${decision.action().word()}</span>
      <div>
        <b>${decision.subject()}</b> <span class="quiet">in ${decision.table()}</span>
        @if(decision.action() == Action.MAP) means <b>${decision.detail()}</b>
        @elseif(decision.action() == Action.SAME || decision.action() == Action.DIFFERENT) and <b>${decision.detail()}</b>
        @elseif(decision.action() == Action.WAIT) until ${decision.detail()}
        @elseif(!decision.values().isEmpty())@template.parts.pairs(decision.values())
        @endif
        <p class="quiet">No. ${decision.id()} by ${decision.by()}, ${page.time(decision.at())}${decision.reason().isEmpty() ? "" : ": " + decision.reason()}</p>
        @if(decision.withdrawal() != null)
          <p>Withdrawn by ${decision.withdrawal().by()}, ${page.time(decision.withdrawal().at())}${decision.withdrawal().reason().isEmpty() ? "" : ": " + decision.withdrawal().reason()}</p>
        @endif
      </div>
      @if(decision.withdrawal() == null && page.mayOperate())
        <details class="menu">
          <summary class="button">Withdraw…</summary>
          <form method="post" action="/decisions/${decision.id()}/withdraw">
            @template.parts.hidden(page)
            @template.parts.field(page, "Why", "reason")
            @if(decision.standingInBatch() > 1)
              <label class="check"><input type="checkbox" name="batch" value="true"> Also the ${Words.counted(decision.standingInBatch() - 1, "other")} made with it</label>
            @endif
            <button class="danger">Withdraw decision ${decision.id()}</button>
          </form>
        </details>
      @endif
    </li>
  @endfor
</ul>
