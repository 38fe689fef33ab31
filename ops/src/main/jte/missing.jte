@import io.starwright.config.model.Dimension
@import io.starwright.ops.console.Page
@import io.starwright.routes.csv.DecisionSheet
@import io.starwright.warehouse.input.Field
@import io.starwright.warehouse.overview.MissingKey
@import io.starwright.warehouse.overview.Slice
@import io.starwright.warehouse.overview.Words
@import io.starwright.workflows.OpenTask
@import java.util.List
@import java.util.Map
@import java.util.Optional
@param Page page
@param Dimension dimension
@param Slice.Of<MissingKey> keys
@param Map<MissingKey.State, Long> counts
@param Optional<OpenTask> task
!{String shown = page.param("state").isEmpty() ? "open" : page.param("state");}
@template.layout(page = page, title = "Missing members of " + dimension.name(), section = "Tasks", content = @`
  <div class="title">
    <h1>Missing members of ${dimension.name()}</h1>
    <p>${task.map(open -> open.work().summary() + ".").orElse("None needs a person now.")}</p>
  </div>
  <section class="card">
    <header>
      <nav class="tabs" aria-label="State">
        @for(MissingKey.State state : MissingKey.State.values())
          <a class="capital" href="${page.with("state", state.word(), "offset", "")}" aria-current="${String.valueOf(shown.equals(state.word()))}">${state.word()} <small>${Words.number(counts.get(state))}</small></a>
        @endfor
        <a href="${page.with("state", "all", "offset", "")}" aria-current="${String.valueOf(shown.equals("all"))}">All</a>
      </nav>
      @template.parts.search(page, "Key")
    </header>
    <form method="post" action="${page.path()}" data-choices="keys">
      <div class="scroll">
        <table id="keys">
          <thead>
            <tr>
              @if(page.mayOperate())<th class="tick"><input type="checkbox" data-all aria-label="All on this page"></th>@endif
              @template.parts.sort(page, "key", "Key")
              @template.parts.sort(page, "rows", "Rows", true)
              @template.parts.sort(page, "amount", "Amount", true)
              <th class="optional">In</th>
              <th class="optional">First found in</th>
              @template.parts.sort(page, "since", "Missing since", false, true)
              @if(!shown.equals("open"))<th>State</th>@endif
            </tr>
          </thead>
          <tbody>
            @for(MissingKey key : keys.items())
              <tr>
                @if(page.mayOperate())<td class="tick"><input type="checkbox" name="keys" value="${key.ref()}" aria-label="${key.naturalKey()}"></td>@endif
                <th scope="row" class="text"><a href="${page.path()}/keys/${key.ref()}">${key.naturalKey()}</a> <span class="quiet">${key.namedBy()}</span></th>
                <td class="number">${Words.number(key.rows())}</td>
                <td class="number">${key.amount() == null ? "" : Words.number(key.amount())}</td>
                <td class="optional">${key.facts()}</td>
                <td class="optional quiet">${key.foundIn()}</td>
                <td class="optional">@template.parts.when(page, key.missingSince())</td>
                @if(!shown.equals("open"))<td>@template.parts.badge(key.state().word())</td>@endif
              </tr>
            @endfor
          </tbody>
        </table>
      </div>
      @template.parts.pager(page, keys.total(), "No key is in this list.")
      @if(page.mayOperate() && keys.total() > 0)
        <div class="bulk">
          @template.parts.hidden(page)
          <input type="hidden" name="state" value="${shown}">
          @template.parts.choose(page, keys.total(), "key")
          <div class="fields">
            <label class="field"><span>Decision</span>
              <select name="action">
                @for(List<String> choice : List.of(List.of("wait", "Wait"), List.of("accept", "Accept: they will never come"), List.of("map", "Map to one member"), List.of("fill", "Fill in, all alike")))
                  <option value="${choice.get(0)}" selected="${page.entered("action", "").equals(choice.get(0))}">${choice.get(1)}</option>
                @endfor
              </select>
            </label>
            <div data-for="wait">@template.parts.field(page = page, label = "Until", name = "until", type = "date", hint = "empty for a week")</div>
            <div data-for="map">@template.parts.field(page, "The member's key", "member")</div>
            @for(Field field : DecisionSheet.attributes(dimension, false))
              <div data-for="fill">@template.parts.field(page, field.name(), "attributes." + field.name())</div>
            @endfor
            @template.parts.field(page, "Why", "reason")
            <button class="primary">Decide</button>
          </div>
        </div>
      @endif
    </form>
  </section>
  @if(task.isPresent())@template.parts.task(page, task.get())@endif
  <section class="card">
    <header>
      <h2>Work in a spreadsheet</h2>
      <a class="button" href="/api${page.path()}/csv?state=${Page.encode(shown)}&amp;search=${Page.encode(page.param("search"))}">Download this list</a>
    </header>
    @if(page.mayOperate())
      <form class="body stack" method="post" action="${page.path()}/csv" enctype="multipart/form-data">
        @template.parts.hidden(page)
        <p class="quiet">Write <code>fill</code>, <code>map</code>, <code>accept</code> or <code>wait</code> under “your decision”, and save the sheet as CSV UTF-8. Either all its decisions are published, or none is.</p>
        <div class="fields">
          <label class="field"><span>File</span><input type="file" name="file" accept=".csv,.txt,.tsv" required></label>
          @template.parts.field(page = page, label = "Why", name = "reason", hint = "for rows that give no reason")
          <button>Upload</button>
        </div>
      </form>
    @endif
  </section>
`)
