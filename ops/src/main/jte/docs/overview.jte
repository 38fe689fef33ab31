@import io.starwright.config.model.Screen
@import io.starwright.ops.docs.ModelView
@import io.starwright.ops.docs.Site
@import io.starwright.warehouse.dictionary.StarTable
@param Site site
<div class="title">
  <h1>${site.project().name()}</h1>
  <ul class="counts">
    @for(StarTable.Kind kind : StarTable.Kind.values())
      !{int count = site.dictionary().tables(kind).size();}
      @if(count > 0)<li><b>${count}</b> ${Screen.word(kind)}${count == 1 ? "" : "s"}</li>@endif
    @endfor
  </ul>
  @if(!site.project().glossary().description().isEmpty())
    <p class="lines lead">${site.project().glossary().description()}</p>
  @endif
</div>
@if(site.models().size() > 1)
  <nav class="tabs" aria-label="Models">
    @for(ModelView model : site.models())<a href="#${model.diagramFile()}">${model.name()}</a>@endfor
  </nav>
@endif
@for(ModelView model : site.models())
  <section class="card" id="${model.diagramFile()}">
    <header>
      <div>
        <h2>${site.models().size() > 1 ? model.name() : "The star"}</h2>
        @if(!model.description().isEmpty())<p class="quiet lines">${model.description()}</p>@endif
      </div>
      @template.docs.download(model.diagramFile())
    </header>
    @template.docs.figure(model.diagram(), model.name())
    @template.docs.tableList(model.tables())
  </section>
@endfor
