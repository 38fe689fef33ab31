@import io.starwright.config.model.Dimension
@import io.starwright.ops.console.Page
@import io.starwright.routes.csv.DecisionSheet
@import io.starwright.warehouse.input.Field
@import io.starwright.warehouse.overview.Backlog
@import io.starwright.warehouse.overview.MissingKey
@import io.starwright.warehouse.overview.Words
@param Page page
@param Dimension dimension
@param MissingKey key
!{String list = Backlog.pathOf(Backlog.Kind.MISSING, dimension.name());}
@template.layout(page = page, title = key.naturalKey(), section = "Tasks", content = @`
  <div class="title">
    <h1><a href="${list}">Missing members of ${dimension.name()}</a> / ${key.naturalKey()}</h1>
    @template.parts.badge(state = key.state().word(), label = key.state() == MissingKey.State.WAITING || key.state() == MissingKey.State.EXPECTED ? key.state().word() + " until " + page.time(key.dueAt()) : key.state().word())
  </div>
  <section class="card body">
    <dl class="figures">
      <div><dt>Rows of ${key.facts()}</dt><dd>${Words.number(key.rows())}</dd></div>
      @if(key.amount() != null)<div><dt>Amount</dt><dd>${Words.number(key.amount())}</dd></div>@endif
      <div><dt>Missing since</dt><dd>@template.parts.when(page, key.missingSince())</dd></div>
      <div><dt>First found in</dt><dd>${key.foundIn()}</dd></div>
    </dl>
    <p class="quiet">The lasting remedy: ${key.remedy()}</p>
  </section>
  @if(page.mayOperate())
    <div class="columns">
      <form class="card" id="map" method="post" action="${list}">
        <header><h2>It means a member that exists</h2></header>
        <div class="body stack">
          @template.parts.hidden(page, list)
          <input type="hidden" name="keys" value="${key.ref()}">
          <div hx-get="${page.path()}/near" hx-trigger="load" hx-swap="outerHTML" class="quiet">Looking for near matches…</div>
          @template.parts.field(page = page, label = "The member's key", name = "member", required = true)
          @template.parts.field(page, "Why", "reason")
          <div class="actions">
            <a class="button" href="/members/${Page.encode(dimension.name())}" target="_blank">Search the members</a>
            <button class="primary" name="action" value="map">Map to this member</button>
          </div>
        </div>
      </form>
      <form class="card" id="fill" method="post" action="${list}">
        <header><h2>It is a new member</h2></header>
        <div class="body stack">
          @template.parts.hidden(page, list)
          <input type="hidden" name="keys" value="${key.ref()}">
          <p class="quiet">These values stand until the source sends the member, and then leave no trace in its history.</p>
          @for(Field field : DecisionSheet.attributes(dimension, key.namedBy() != null))
            @if(!field.name().equals(key.namedBy()))
              @template.parts.field(page = page, label = field.name(), name = "attributes." + field.name(), hint = field.type().toString())
            @endif
          @endfor
          @template.parts.field(page, "Why", "reason")
          <div class="actions"><button class="primary" name="action" value="fill">Fill in the member</button></div>
        </div>
      </form>
    </div>
    <div class="columns">
      <form class="card" id="wait" method="post" action="${list}">
        <header><h2>It will come later</h2></header>
        <div class="body fields">
          @template.parts.hidden(page, list)
          <input type="hidden" name="keys" value="${key.ref()}">
          @template.parts.field(page = page, label = "Until", name = "until", type = "date", hint = "empty for a week")
          @template.parts.field(page, "Why", "reason")
          <button name="action" value="wait">Wait</button>
        </div>
      </form>
      <form class="card" id="accept" method="post" action="${list}">
        <header><h2>It will never come</h2></header>
        <div class="body fields">
          @template.parts.hidden(page, list)
          <input type="hidden" name="keys" value="${key.ref()}">
          @template.parts.field(page = page, label = "Why", name = "reason", hint = "its facts stay as they are")
          <button name="action" value="accept">Accept</button>
        </div>
      </form>
    </div>
  @endif
`)
