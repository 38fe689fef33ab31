@import io.starwright.ops.console.Page
@import io.starwright.warehouse.overview.Backlog
@import io.starwright.warehouse.overview.QuarantinedRow
@import java.util.Map
@param Page page
@param QuarantinedRow row
@param Map<String, String> values
@param Map<String, String> types
@param java.util.List<QuarantinedRow> variants
!{String list = Backlog.pathOf(Backlog.Kind.QUARANTINE, row.table());}
@template.layout(page = page, title = row.place(), section = "Tasks", content = @`
  <div class="title"><h1><a href="${list}">Quarantine of ${row.table()}</a> / ${row.place()}</h1></div>
  <p class="notice warn narrow"><a href="/loads/${row.loadId()}">Load ${row.loadId()}</a> set it aside. ${row.reason()}</p>
  @if(variants.size() > 1)@template.parts.variants(page, variants, list)@endif
  @if(row.values().isEmpty() || values.isEmpty())<pre class="card body narrow">${row.record()}</pre>@endif
  <form class="card body stack narrow" method="post" action="${list}">
    @template.parts.hidden(page, list)
    <input type="hidden" name="entries" value="${row.entry()}">
    <fieldset class="pair" disabled="${!page.mayOperate()}">
      @for(Map.Entry<String, String> value : values.entrySet())
        !{String name = "values." + value.getKey();}
        @if(value.getValue().lines().count() > 1)
          <label class="field"><span>${value.getKey()}</span><textarea name="${name}">${page.entered(name, value.getValue())}</textarea></label>
        @else
          @template.parts.field(page, value.getKey(), name, value.getValue(), types.get(value.getKey()))
        @endif
      @endfor
    </fieldset>
    @if(page.mayOperate())
      @template.parts.field(page, "Why", "reason")
      <p class="quiet">The row goes through the same checks as any other. If the source sends it again, your decision holds for it again.${row.kind().equals("duplicate") ? " To load it is to discard its rivals." : ""}</p>
      <div class="actions">
        @if(!values.isEmpty())<button class="primary" name="action" value="correct">${row.needsApproval() ? "Approve with these values" : "Replay with these values"}</button>@endif
        <button class="danger" name="action" value="discard">Discard</button>
      </div>
    @endif
  </form>
`)
