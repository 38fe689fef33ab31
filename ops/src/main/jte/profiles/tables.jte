@import io.starwright.warehouse.overview.Words
@import io.starwright.warehouse.profile.*
@param Profile profile
@param java.util.function.IntFunction<String> link
@for(Profile.Unread unread : profile.unread())
  <p class="notice bad">${unread.table()} was not profiled: ${unread.reason()}</p>
@endfor
<section class="card scroll profile-tables">
  <table>
    <thead><tr><th>Table</th><th class="number">Rows</th><th class="number">Columns</th><th>Key</th><th>Findings</th></tr></thead>
    <tbody>
    @for(int i = 0; i < profile.tables().size(); i++)
      !{TableProfile table = profile.tables().get(i);}
      !{long orphans = profile.inclusionsOf(table).stream().mapToLong(Inclusion::orphanValues).sum();}
      !{long broken = table.dependencies().stream().filter(found -> found.breakingRows() > 0).count();}
      <tr>
        <th class="text"><a href="${link.apply(i)}">${table.name()}</a></th>
        <td class="number">${Words.number(table.rows())}</td>
        <td class="number">${table.columns().size()}</td>
        <td class="text">${table.keys().isEmpty() ? "none found" : String.join(" + ", table.keys().get(0).columns())}</td>
        <td>
          @if(table.sampled())<span class="badge" data-state="running">sample of ${Words.number(table.profiledRows())}</span> @endif
          @if(orphans > 0)<span class="badge" data-state="failed">${Words.counted(orphans, "orphan")}</span> @endif
          @if(broken > 0)<span class="badge" data-state="open">${broken} broken ${broken == 1 ? "dependency" : "dependencies"}</span> @endif
          @if(table.raggedRows() > 0)<span class="badge" data-state="open">${Words.counted(table.raggedRows(), "ragged row")}</span>@endif
        </td>
      </tr>
    @endfor
    </tbody>
  </table>
</section>
