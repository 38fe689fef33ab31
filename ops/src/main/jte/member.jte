@import io.starwright.config.model.Dimension
@import io.starwright.ops.console.Page
@import io.starwright.warehouse.audit.MemberSearch
@import io.starwright.warehouse.overview.RecordedDecision
@import io.starwright.warehouse.overview.Words
@import java.util.List
@import java.util.Map
@param Page page
@param Dimension dimension
@param String key
@param List<MemberSearch.Version> versions
@param String obstacle
@param List<io.starwright.warehouse.audit.Explanation.Section> records
@param List<RecordedDecision> decisions
@template.layout(page = page, title = key, section = "Members", content = @`
  <div class="title"><h1><a href="/members/${Page.encode(dimension.name())}">Members of ${dimension.name()}</a> / ${key}</h1></div>
  <section class="card">
    <header><h2>Versions, newest first</h2><span class="quiet">${page.project().zoneName()}</span></header>
    @if(versions.isEmpty())<p class="empty">${obstacle}</p>@endif
    <ol class="versions">
      @for(int i = versions.size() - 1; i >= 0; i--)
        !{MemberSearch.Version version = versions.get(i);}
        <li class="${version.to() == null ? "current" : ""}">
          <h3>
            ${version.from() == null ? "From the beginning" : "From " + page.time(version.from())}${version.to() == null ? "" : " until " + page.time(version.to())}
            @if(version.to() == null)@template.parts.badge("current")@endif
            @if(version.isInferred())@template.parts.badge("open", "placeholder")@endif
            @if(version.isDeleted())@template.parts.badge("failed", "deleted")@endif
          </h3>
          <dl class="figures small">
            @for(Map.Entry<String, String> value : version.attributes().entrySet())
              !{String before = i == 0 ? value.getValue() : versions.get(i - 1).attributes().get(value.getKey());}
              <div><dt>${value.getKey()}</dt><dd>@if(before.equals(value.getValue()))${value.getValue()}@else<del>${before}</del> <ins>${value.getValue()}</ins>@endif</dd></div>
            @endfor
          </dl>
          <p class="quiet">
            Surrogate key ${version.key()}, written by <a href="/loads/${version.loadId()}">load ${version.loadId()}</a>.
            @for(Map.Entry<String, Long> facts : version.facts().entrySet())${Words.counted(facts.getValue(), "row")} of ${facts.getKey()}. @endfor
          </p>
        </li>
      @endfor
    </ol>
  </section>
  @for(var section : records)
    <section class="card">
      <header><h2>${section.title()}</h2><a href="/matches/${Page.encode(dimension.name())}">Join or part records</a></header>
      <div class="scroll">
        <table>
          <thead><tr>@for(String column : section.listing().columns())<th>${column.replace('_', ' ')}</th>@endfor</tr></thead>
          <tbody>
            @for(List<String> row : section.listing().rows())<tr>@for(String value : row)<td class="text">${value}</td>@endfor</tr>@endfor
          </tbody>
        </table>
      </div>
    </section>
  @endfor
  @if(!decisions.isEmpty())
    <section class="card"><header><h2>Decisions that name it</h2></header>@template.parts.decisionList(page, decisions)</section>
  @endif
`)
