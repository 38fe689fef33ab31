@import io.starwright.warehouse.overview.LoadDetails
@import io.starwright.warehouse.overview.Words
@import io.starwright.ops.console.Page
@param LoadDetails details
@if(!details.screens().isEmpty())
  <section class="card">
    <header><h2>Screens that fired</h2></header>
    <div class="scroll">
      <table>
        <thead><tr><th>Table</th><th>Screen</th><th>Action</th><th class="number">Rows</th></tr></thead>
        <tbody>
          @for(LoadDetails.ScreenCount screen : details.screens())
            <tr><th scope="row">${screen.table()}</th><td><a href="/quality/${Page.encode(screen.table())}?load=${screen.loadId()}&amp;screen=${Page.encode(screen.screen())}">${screen.screen()}</a></td><td>${screen.action()}</td><td class="number">${Words.number(screen.rows())}</td></tr>
          @endfor
        </tbody>
      </table>
    </div>
  </section>
@endif
@if(!details.checks().isEmpty())
  !{long failed = details.checks().stream().filter(check -> !check.passed()).count();}
  <details class="card" open="${failed > 0}">
    <summary><h2>Checks</h2> @template.parts.badge(failed > 0 ? "failed" : "done", failed > 0 ? failed + " failed" : "all " + details.checks().size() + " passed")</summary>
    <div class="scroll">
      <table>
        <thead><tr><th>Result</th><th>Table</th><th>Check</th><th class="number">Expected</th><th class="number">Actual</th></tr></thead>
        <tbody>
          @for(LoadDetails.Check check : details.checks())
            <tr>
              <td>@template.parts.badge(check.passed() ? "done" : "failed", check.passed() ? "passed" : "failed")</td>
              <td>${check.table()}</td><td class="roomy">${check.name()} <span class="quiet">${check.breakdown()}</span></td>
              <td class="number">${check.expected().toPlainString()}</td><td class="number">${check.actual().toPlainString()}</td>
            </tr>
          @endfor
        </tbody>
      </table>
    </div>
  </details>
@endif
@if(!details.files().isEmpty())
  <details class="card">
    <summary><h2>Files read</h2> <span class="quiet">${details.files().size()}</span></summary>
    <div class="scroll">
      <table>
        <thead><tr><th>Source table</th><th>File</th><th class="number">Bytes</th></tr></thead>
        <tbody>
          @for(LoadDetails.FileRead file : details.files())
            <tr><td>${file.sourceTable()}</td><td>${file.name()}</td><td class="number">${Words.number(file.bytes())}</td></tr>
          @endfor
        </tbody>
      </table>
    </div>
  </details>
@endif
