@import io.starwright.ops.console.Page
@param Page page
@template.layout(page = page, title = "Profile", section = "Profile", content = @`
  <div class="title"><h1>Profile</h1></div>
  <section class="card"><p class="empty">There is no profile of the sources. Run <code>starwright profile</code> in the project's folder.</p></section>
`)
