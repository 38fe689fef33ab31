@import java.util.Map
@param Map<String, String> values
<dl class="pairs">
  @for(Map.Entry<String, String> value : values.entrySet())
    @if(!value.getValue().isEmpty())<div><dt>${value.getKey()}</dt><dd>${value.getValue()}</dd></div>@endif
  @endfor
</dl>
