@import io.starwright.ops.console.Page
@import io.starwright.warehouse.overview.Words
@import java.time.Instant
@param Page page
@param Instant moment
<time datetime="${moment.toString()}" title="${page.time(moment)}">${Words.relative(moment)}</time>
