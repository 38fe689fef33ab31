@import io.starwright.ops.console.LoadView
@import io.starwright.ops.console.Page
@import io.starwright.warehouse.ledger.Load
@param Page page
@param LoadView view
!{String address = "/loads/" + view.load().id();}
@if(view.is(Load.Status.RUNNING))
  <form method="post" action="${address}/cancel">@template.parts.hidden(page)<button class="danger">Cancel the load</button></form>
@elseif(view.is(Load.Status.WAITING))
  <form method="post" action="${address}/approve">@template.parts.hidden(page)<button class="primary">Approve and go on</button></form>
  <form method="post" action="${address}/abort">@template.parts.hidden(page)<button class="danger">Abort</button></form>
@elseif(view.is(Load.Status.FAILED) && view.isNewest())
  <a class="button" href="/loads/new">Start a new load</a>
  <details class="menu" id="retry">
    <summary class="button primary">Retry…</summary>
    <form method="post" action="${address}/retry">
      @template.parts.hidden(page)
      <p>A retry takes the present model, and the files as this load found them. If a file was at fault, mend it and start a new load.</p>
      @template.parts.guards(page)
      <button class="primary">Retry load ${view.load().id()}</button>
    </form>
  </details>
@elseif(view.isNewestPublished())
  <details class="menu">
    <summary class="button">Undo…</summary>
    <form method="post" action="${address}/undo">
      @template.parts.hidden(page)
      <p>The warehouse goes back to what it was before this load. Operators' decisions stay.</p>
      <label class="check"><input type="checkbox" name="hold" value="true"> Keep later loads from reading its files until they change</label>
      <button class="danger">Undo load ${view.load().id()}</button>
    </form>
  </details>
@endif
