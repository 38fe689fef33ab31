@import io.starwright.config.model.Project
@import io.starwright.ops.docs.Site
@param Project project
@param Site.Body body
<!doctype html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <title>${body.title()} · ${project.name()}</title>
  <link rel="icon" href="star.svg">
  <link rel="stylesheet" href="base.css">
  <link rel="stylesheet" href="parts.css">
  <link rel="stylesheet" href="docs.css">
  <script defer src="docs.js"></script>
</head>
<body>
<header class="top">
  <a class="brand" href="${Site.HOME}"><img src="star.svg" alt=""> Starwright</a>
  <span class="project">${project.name()}${project.environment().isEmpty() ? "" : " · " + project.environment()}</span>
  <nav aria-label="Sections">
    @for(Site.Section section : Site.Section.values())
      <a href="${section.file}" aria-current="${section == body.section() ? "page" : "false"}">${section.title}</a>
    @endfor
  </nav>
</header>
<main>
  $unsafe{body.html()}
</main>
</body>
</html>
