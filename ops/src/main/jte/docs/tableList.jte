@import io.starwright.ops.docs.Site
@import io.starwright.warehouse.dictionary.StarTable
@import java.util.List
@param List<StarTable> tables
<div class="scroll">
  <table class="sheet list">
    <thead><tr><th scope="col">Table</th><th scope="col">Kind</th><th scope="col">Description</th><th scope="col">Grain</th></tr></thead>
    <tbody>
      @for(StarTable table : tables)
        <tr>
          <th scope="row"><a href="${Site.pageOf(table.name())}">${table.name()}</a></th>
          <td>@template.docs.kind(table)</td>
          <td class="text">${table.description()}</td>
          <td class="quiet">@template.docs.rule(table.grain())</td>
        </tr>
      @endfor
    </tbody>
  </table>
</div>
