@import io.starwright.ops.console.Page
@param Page page
@param String title
@param String message
@template.layout(page = page, title = title, content = @`
  <section class="card body stack narrow">
    <h1>${title}</h1>
    <p class="lines">${message}</p>
    <div class="actions"><a class="button" href="/">Go to the home page</a></div>
  </section>
`)
