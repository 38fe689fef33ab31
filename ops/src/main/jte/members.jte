@import io.starwright.config.model.Dimension
@import io.starwright.ops.console.Page
@import io.starwright.warehouse.audit.MemberSearch
@import java.util.List
@param Page page
@param Dimension dimension
@param List<MemberSearch.Found> members
@param String obstacle
@template.layout(page = page, title = "Members of " + dimension.name(), section = "Members", content = @`
  <div class="title"><h1>Members</h1><p>Open one to see its history.</p></div>
  <section class="card">
    <header>
      <nav class="tabs" aria-label="Dimension">
        @for(Dimension other : page.project().dimensions())
          <a href="/members/${Page.encode(other.name())}" aria-current="${String.valueOf(other.name().equals(dimension.name()))}">${other.name()}</a>
        @endfor
      </nav>
      @template.parts.search(page, "Key or attribute")
    </header>
    @if(members.isEmpty())
      <p class="empty">${obstacle.isEmpty() ? "There is no such member." : obstacle}</p>
    @else
      <div class="scroll">
        <table class="nowrap">
          <thead><tr><th>Key</th>@for(String column : members.get(0).attributes().keySet())<th>${column}</th>@endfor</tr></thead>
          <tbody>
            @for(MemberSearch.Found member : members)
              <tr>
                <th scope="row"><a href="${Page.pathOf(dimension, member.key())}">${member.naturalKey()}</a> @if(member.isInferred())@template.parts.badge("open", "placeholder")@endif</th>
                @for(String value : member.attributes().values())<td>${value}</td>@endfor
              </tr>
            @endfor
          </tbody>
        </table>
      </div>
      @if(members.size() == page.slice().limit())<p class="pager">These are the first ${members.size()}. Search for others.</p>@endif
    @endif
  </section>
`)
