@import io.starwright.ops.docs.Diagram
@param Diagram diagram
@param String subject
<div class="scroll figure" style="--width: ${diagram.width()}px">@template.docs.diagram(diagram, subject)</div>
<p class="footnote">
  @if(diagram.isOutline())
    Point at a table to see what it joins. Open a fact to see its star, with columns.
  @else
    <b>PK</b> surrogate key, <b>NK</b> natural key, <b>FK</b> foreign key. A line forks at its "many" end. Housekeeping columns and <code>dim_audit</code> are left out.
  @endif
</p>
