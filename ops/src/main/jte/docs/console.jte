@import io.starwright.ops.console.Page
@import io.starwright.ops.docs.Site
@param Page page
@param Site.Body body
@template.layout(page = page, title = body.title(), section = "Docs", content = @`
  <nav class="tabs" aria-label="Documentation">
    @for(Site.Section section : Site.Section.values())
      <a href="${section.file}" aria-current="${String.valueOf(section == body.section())}">${section.title}</a>
    @endfor
  </nav>
  $unsafe{body.html()}
`)
