@import io.starwright.ops.report.TextReport
@import io.starwright.warehouse.ledger.Count
@import io.starwright.warehouse.ledger.Findings
@import io.starwright.warehouse.ledger.Tally
@import io.starwright.warehouse.overview.Words
@import java.util.List
@param Findings findings
!{List<Count> flow = TextReport.flow(findings);}
@if(!findings.tallies().isEmpty())
  <section class="card">
    <header><h2>Rows by table</h2></header>
    <div class="scroll">
      <table id="counts">
        <thead><tr><th>Table</th>@for(Count count : flow)<th class="number capital">${count.word()}</th>@endfor<th>Effect</th></tr></thead>
        <tbody>
          @for(Tally tally : findings.tallies())
            <tr>
              <th scope="row">${tally.label()}</th>
              @for(Count count : flow)<td class="number ${tally.get(count) == 0 ? "quiet" : ""}">${tally.get(Count.GROUPS) > 0 ? "" : Words.number(tally.get(count))}</td>@endfor
              <td class="roomy">${TextReport.effects(tally)}</td>
            </tr>
          @endfor
        </tbody>
      </table>
    </div>
  </section>
@endif
@for(Findings.Note note : findings.notes())
  <p class="notice lines ${note.isWarning() ? "warn" : ""}">${note.isWarning() ? "Warning: " : "Note: "}${note.text()}</p>
@endfor
