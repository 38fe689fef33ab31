@import io.starwright.ops.console.Page
@import io.starwright.warehouse.overview.QuarantinedRow
@import java.util.List
@param Page page
@param List<QuarantinedRow> variants
@param String list
<section class="card">
  <header><h2>Variants</h2><span class="quiet">To load one is to discard the others.</span></header>
  <div class="scroll">
    <table id="variants">
      <thead><tr><th>Column</th>@for(QuarantinedRow variant : variants)<th>Line ${variant.line()}</th>@endfor</tr></thead>
      <tbody>
        @for(String column : variants.get(0).values().keySet())
          !{List<String> cells = variants.stream().map(variant -> variant.values().getOrDefault(column, "")).toList(); boolean differs = cells.stream().distinct().count() > 1;}
          <tr>
            <th scope="row">${column} @if(differs)@template.parts.badge("open", "differs")@endif</th>
            @for(String cell : cells)<td class="text">${cell}</td>@endfor
          </tr>
        @endfor
        @if(page.mayOperate())
          <tr>
            <td></td>
            @for(QuarantinedRow variant : variants)
              <td>
                <form method="post" action="${list}">
                  @template.parts.hidden(page, list)
                  <input type="hidden" name="entries" value="${variant.entry()}">
                  <button name="action" value="replay">Load line ${variant.line()}</button>
                </form>
              </td>
            @endfor
          </tr>
        @endif
      </tbody>
    </table>
  </div>
</section>
