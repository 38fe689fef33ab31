@import io.starwright.ops.report.ProfileWords
@import io.starwright.warehouse.overview.Words
@import io.starwright.warehouse.profile.*
@import java.util.List
@param Profile profile
@param TableProfile table
@param String id
<div class="title profile-title" id="${id}"><h2>${table.name()}</h2><p>${ProfileWords.size(table)}</p></div>
@for(String caveat : ProfileWords.caveats(table))
  <p class="notice warn">${caveat}</p>
@endfor
<div class="columns">
  <div>
    <section class="card">
      <header><h3>Candidate keys</h3></header>
      <ul class="findings">
        @for(CandidateKey key : table.keys())
          <li><b>${String.join(" + ", key.columns())}</b> <span class="badge" data-state="${key.breakingRows() > 0 ? "open" : key.mayBeChance() ? "empty" : "done"}">${ProfileWords.verdict(key)}</span></li>
        @endfor
        @if(table.keys().isEmpty())<li class="quiet">None found.</li>@endif
      </ul>
    </section>
    <section class="card">
      <header><h3>Foreign keys</h3></header>
      <ul class="findings">
        @for(Inclusion inclusion : profile.inclusionsOf(table))
          <li>
            <b>${String.join(" + ", inclusion.columns())}</b> → ${ProfileWords.target(inclusion)}
            <div class="meter orphans"><span style="width:${ProfileWords.extent(inclusion.rows() - inclusion.orphanRows(), inclusion.rows())}"></span></div>
            @if(inclusion.orphans().isEmpty())
              <small>${ProfileWords.verdict(inclusion)}</small>
            @else
              <details>
                <summary>${ProfileWords.verdict(inclusion)}</summary>
                <p class="examples">${ProfileWords.listed(inclusion.orphans(), inclusion.orphans().size())}${inclusion.orphans().size() < inclusion.orphanValues() ? ", …" : ""}</p>
              </details>
            @endif
          </li>
        @endfor
        @if(profile.inclusionsOf(table).isEmpty())<li class="quiet">None found among the profiled tables.</li>@endif
      </ul>
    </section>
  </div>
  <div>
    <section class="card">
      <header><h3>Dependencies</h3></header>
      <ul class="findings">
        @for(Dependency dependency : ProfileWords.broken(table))
          <li>
            <details>
              <summary><b>${dependency.determinant()}</b> → ${dependency.dependent()} <span class="badge" data-state="open">broken by ${Words.counted(dependency.breakingRows(), "row")}</span></summary>
              <div class="examples">
                <table>
                  <thead><tr><th>Row</th><th>${dependency.determinant()}</th><th>has</th><th>usually</th></tr></thead>
                  <tbody>
                  @for(Dependency.Break row : dependency.breaks().subList(0, Math.min(100, dependency.breaks().size())))
                    <tr><td>${row.file()}:${row.line()}</td><td>${ProfileWords.brief(row.determinant())}</td><td>${ProfileWords.brief(row.found())}</td><td>${ProfileWords.brief(row.usual())}</td></tr>
                  @endfor
                  </tbody>
                </table>
              </div>
            </details>
          </li>
        @endfor
        @for(List<String> chain : table.hierarchies())
          <li><span class="tag">hierarchy</span> ${String.join(" › ", chain)}</li>
        @endfor
        @for(var found : ProfileWords.unbroken(table).entrySet())
          <li><b>${found.getKey()}</b> → ${String.join(", ", found.getValue())}</li>
        @endfor
        @if(table.dependencies().isEmpty())<li class="quiet">None found.</li>@endif
      </ul>
    </section>
  </div>
</div>
<section class="card">
  @for(ColumnProfile column : table.columns())
    @template.profiles.column(column, table.profiledRows())
  @endfor
</section>
