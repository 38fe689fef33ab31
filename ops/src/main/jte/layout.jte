@import gg.jte.Content
@import io.starwright.ops.console.Page
@import java.util.List
@param Page page
@param String title
@param String section = ""
@param int refreshSeconds = 0
@param Content content
<!doctype html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <meta name="htmx-config" content='{"allowEval":false,"historyEnabled":false,"includeIndicatorStyles":false,"defaultSettleDelay":0}'>
  <title>${title} · ${page.identity() == null ? "Starwright" : page.project().name()}</title>
  <link rel="icon" href="/assets/star.svg">
  <link rel="stylesheet" href="/assets/base.css">
  <link rel="stylesheet" href="/assets/parts.css">
  <link rel="stylesheet" href="/assets/profile.css">
  <script defer src="/assets/lib/htmx.org/2.0.11/dist/htmx.min.js"></script>
  <script defer src="/assets/console.js"></script>
  @if(section.equals("Docs"))
    <link rel="stylesheet" href="/assets/docs.css">
    <script defer src="/assets/docs.js"></script>
  @endif
</head>
<body class="${page.identity() == null ? "outside" : "inside"}">
<header class="top">
  <a class="brand" href="/"><img src="/assets/star.svg" alt=""> Starwright</a>
  @if(page.identity() != null)
    <span class="project">${page.project().name()}${page.project().environment().isEmpty() ? "" : " · " + page.project().environment()}</span>
    <nav aria-label="Sections">
      @for(String name : List.of("Home", "Loads", "Tasks", "Quality", "Profile", "Members", "Query", "Decisions", "Docs", "Users"))
        @if(page.isAdmin() || !name.equals("Users"))
          <a href="/${name.equals("Home") ? "" : name.toLowerCase(java.util.Locale.ROOT)}" aria-current="${name.equals(section) ? "page" : "false"}">${name}
            @if(name.equals("Tasks") && page.openTasks() > 0)<span class="count">${page.openTasks()}</span>@endif
          </a>
        @endif
      @endfor
    </nav>
    <a class="me" href="/account">${page.identity().name()} <small>${page.identity().role().word()}</small></a>
  @endif
</header>
<main>
  <p id="offline" class="notice bad" role="alert" hidden>The server does not answer, so this page may be out of date.</p>
  @if(page.flash() != null)
    <div class="notice ${page.flash().isError() ? "bad" : "good"}" role="${page.flash().isError() ? "alert" : "status"}">
      <p class="lines">${page.flash().text()}</p>
      @if(page.flash().secret().isPresent())<code class="secret">${page.flash().secret().get()}</code>@endif
    </div>
  @endif
  <div id="content">
    @if(refreshSeconds > 0)
      <span hidden hx-get="${page.with()}" hx-trigger="every ${refreshSeconds}s" hx-select="#content" hx-target="#content" hx-swap="outerHTML"></span>
    @endif
    @for(String warning : page.warnings())
      <p class="notice warn lines" role="status">${warning}</p>
    @endfor
    ${content}
  </div>
</main>
</body>
</html>
