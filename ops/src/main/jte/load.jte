@import io.starwright.ops.console.LoadView
@import io.starwright.ops.console.Page
@import io.starwright.warehouse.ledger.Load
@import io.starwright.warehouse.overview.LoadSummary
@import io.starwright.warehouse.overview.Words
@import io.starwright.workflows.trace.Trace
@param Page page
@param LoadView view
!{LoadSummary summary = view.summary(); Load load = view.load();}
@template.layout(page = page, title = "Load " + load.id(), section = "Loads", refreshSeconds = view.is(Load.Status.RUNNING) ? 1 : 0, content = @`
  <section class="hero" data-state="${load.status().word()}">
    <span class="mark">@template.parts.icon(load.status().word())</span>
    <div>
      <h1>Load ${load.id()} ${view.outcome()}</h1>
      <p>
        As of ${page.time(load.asOf())}. Started by ${summary.startedBy()} at ${page.time(summary.startedAt())}${summary.attempts() > 1 ? ", attempt " + summary.attempts() : ""};
        ${summary.finishedAt() == null ? Words.duration(summary.elapsed()) + " so far" : "took " + Words.duration(summary.elapsed())}.
        @if(load.kind() == Load.Kind.DECISION)It published operators' <a href="/decisions">decisions</a>.@endif
        @if(summary.rowsQuarantined() > 0 && view.is(Load.Status.PUBLISHED))It put ${Words.counted(summary.rowsQuarantined(), "row")} in <a href="/quarantine">quarantine</a>.@endif
      </p>
    </div>
    <div class="actions">@if(page.mayOperate())@template.parts.loadActions(page, view)@endif</div>
    @if(view.is(Load.Status.FAILED))
      <pre id="cause">${load.error()}</pre>
    @elseif(view.is(Load.Status.WAITING))
      @template.parts.evidence(load.question())
    @endif
  </section>
  @if(view.task() != null && view.is(Load.Status.WAITING))@template.parts.task(page, view.task())@endif
  @if(view.hasDiagram())
    <section class="card">
      <header><h2>Process</h2><a href="/api/loads/${load.id()}/bpmn">Download BPMN</a></header>
      <span id="diagram-state" hidden data-state="${view.diagramState()}"></span>
      <div class="scroll" id="diagram-frame" hx-preserve>
        <div id="diagram" role="img" aria-label="The load's process. The timeline below says the same in words." data-bpmn="/api/loads/${load.id()}/bpmn" data-library="/assets/lib/bpmn-visualization/0.46.0/dist/bpmn-visualization.min.js"></div>
      </div>
    </section>
  @endif
  @template.parts.counts(view.details().findings())
  @if(!view.trace().steps().isEmpty())
    <div class="columns">
      <section class="card">
        <header><h2>Timeline</h2></header>
        <ol class="timeline">
          @for(Trace.Step step : view.trace().steps())
            <li data-state="${step.state().word()}" title="${step.state().word()}">
              <span>@template.parts.icon(step.state().word()) ${step.name()}</span>
              <span class="track"><span style="${view.barOf(step)}"></span></span>
              <span class="number">${Words.duration(step.elapsed())}</span>
            </li>
          @endfor
        </ol>
      </section>
      <section class="card">
        <header><h2>Log</h2>@if(view.hasSql())<a href="/loads/${load.id()}/sql">Show the SQL</a>@endif</header>
        <ol class="log">
          @for(Trace.Line line : view.trace().log())
            <li><time>${page.clock(line.time())}</time> <span>${line.text()}</span></li>
          @endfor
        </ol>
      </section>
    </div>
  @endif
  @template.parts.checks(view.details())
`)
