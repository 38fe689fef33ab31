@import io.starwright.ops.docs.BusMatrix
@import io.starwright.ops.docs.SharedDimensions
@import io.starwright.ops.docs.Site
@import io.starwright.warehouse.dictionary.StarTable
@import java.util.List
@param Site site
@param BusMatrix matrix
@param SharedDimensions shared
!{boolean isDense = matrix.dimensions().size() > 9;}
<div class="title">
  <h1>Bus matrix</h1>
  @template.docs.download("bus-matrix.csv")
  <p>What each fact can be analysed by. Facts that share a dimension can be compared along it.</p>
</div>
<section class="card">
  @if(matrix.rows().isEmpty())
    <p class="empty">The model has no fact yet.</p>
  @else
    <div class="scroll">
      <table class="matrix ${isDense ? "dense" : ""}">
        <thead>
          <tr>
            <th scope="col">Fact</th>
            @for(StarTable dimension : matrix.dimensions())
              <th scope="col"><a href="${Site.pageOf(dimension.name())}" title="${dimension.description()}">${dimension.subject()}</a></th>
            @endfor
          </tr>
        </thead>
        <tbody>
          !{String model = "";}
          @for(BusMatrix.Row row : matrix.rows())
            @if(site.models().size() > 1 && !row.model().equals(model))
              <tr class="group"><th scope="rowgroup" colspan="${matrix.dimensions().size() + 1}">${row.model()}</th></tr>
              !{model = row.model();}
            @endif
            <tr>
              <th scope="row">
                <a href="${Site.pageOf(row.fact().name())}" title="${row.fact().description()}">${row.fact().subject()}</a>
                @if(!isDense)<small>@template.docs.rule(row.fact().grain())</small>@endif
              </th>
              @for(StarTable dimension : matrix.dimensions())
                !{List<String> ways = row.waysTo(dimension);}
                @if(ways.isEmpty())
                  <td></td>
                @else
                  <td title="${row.fact().subject()} by ${String.join(", ", ways)}">
                    <span class="dot ${row.rolesOf(dimension).isEmpty() ? "indirect" : ""}" role="img" aria-label="${String.join(", ", ways)}">${ways.size() > 1 ? String.valueOf(ways.size()) : ""}</span>
                    @if(!isDense && !ways.equals(List.of(dimension.subject())))<small class="lines">${String.join("\n", ways)}</small>@endif
                  </td>
                @endif
              @endfor
            </tr>
          @endfor
        </tbody>
        <tfoot>
          <tr>
            <th scope="row">Facts that use it</th>
            @for(StarTable dimension : matrix.dimensions())<td>${matrix.usersOf(dimension)}</td>@endfor
          </tr>
        </tfoot>
      </table>
    </div>
    <ul class="footnote legend">
      <li><span class="dot"></span> joined directly</li>
      <li><span class="dot indirect"></span> through another dimension or a bridge</li>
      <li><span class="dot">2</span> in two ways</li>
    </ul>
  @endif
</section>
<section class="card">
  <header><h2>Dimensions</h2>@template.docs.download("dimensions.csv")</header>
  @template.docs.tabular(shared.shown())
  <p class="footnote">A dimension's version rises whenever its rows or columns change.</p>
</section>
