@import io.starwright.ops.console.Grid
@param Grid grid
@param String title
@param long most
@param java.util.function.ToLongFunction<Grid.Column> value
@param java.util.function.LongFunction<String> words
<section class="card">
  <header><h2>${title}</h2></header>
  <div class="chart">
    <div class="axis"><span>${words.apply(most)}</span><span>0</span></div>
    <div class="bars">
      @for(Grid.Column column : grid.columns())
        !{String text = "Load " + column.load().id() + " (" + column.load().status().word() + "): " + words.apply(value.applyAsLong(column));}
        <a href="/loads/${column.load().id()}" title="${text}" aria-label="${text}" data-state="${column.load().status().word()}"><span style="height:${Grid.percent(value.applyAsLong(column), most)}"></span></a>
      @endfor
    </div>
    <div class="ends"><span>load ${grid.columns().get(0).load().id()}</span><span>load ${grid.columns().get(grid.columns().size() - 1).load().id()}</span></div>
  </div>
</section>
