@import io.starwright.config.model.Dimension
@import io.starwright.ops.console.Page
@import io.starwright.warehouse.audit.MemberSearch
@import java.util.List
@param Page page
@param Dimension dimension
@param List<MemberSearch.Found> members
@param String obstacle
<div class="near">
  @if(members.isEmpty())
    <p class="quiet">${obstacle.isEmpty() ? "No member has a key like this one." : "There are no suggestions just now. " + obstacle}</p>
  @else
    <p class="quiet">Near matches</p>
  @endif
  @for(MemberSearch.Found member : members)
    <button type="button" data-member="${member.naturalKey()}" aria-pressed="false">
      <b>${member.naturalKey()}</b>
      <span>${String.join(" · ", member.attributes().values().stream().filter(value -> !value.isEmpty()).limit(4).toList())}</span>
    </button>
  @endfor
</div>
