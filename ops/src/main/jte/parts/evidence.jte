@import io.starwright.ops.console.Evidence
@param String question
<ul class="evidence">
  @for(Evidence line : Evidence.of(question))
    <li>@if(line.isHeading())<b>${line.text()}</b>@else<span>${line.text()}</span>@template.parts.pairs(line.values())@endif</li>
  @endfor
</ul>
