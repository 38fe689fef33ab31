@import io.starwright.ops.docs.Cell
@import io.starwright.ops.docs.Tabular
@import java.util.List
@param Tabular table
@param String kind = ""
<div class="scroll">
  <table class="sheet ${kind}">
    <thead>
      <tr>
        @for(int i = 0; i < table.headings().size(); i++)
          <th scope="col" class="${table.isNumeric(i) ? "number" : null}">${table.shownHeading(i)}</th>
        @endfor
      </tr>
    </thead>
    <tbody>
      @for(List<Cell> row : table.rows())
        <tr>
          @for(Cell cell : row)
            @if(cell.style() == Cell.Style.SUBJECT)
              <th scope="row">@if(cell.link().isEmpty())${cell.shown()}@else<a href="${cell.link()}">${cell.shown()}</a>@endif</th>
            @elseif(cell.style() == Cell.Style.RULE)
              <td>@template.docs.rule(cell.shown())</td>
            @elseif(cell.style() == Cell.Style.TAG)
              <td>@if(!cell.shown().isEmpty())<span class="tag" data-tag="${cell.shown()}">${cell.shown()}</span>@endif</td>
            @else
              <td class="${cell.style().name().toLowerCase(java.util.Locale.ROOT)}">${cell.shown()}</td>
            @endif
          @endfor
        </tr>
      @endfor
    </tbody>
  </table>
</div>
