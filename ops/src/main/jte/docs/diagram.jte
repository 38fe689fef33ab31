@import io.starwright.ops.docs.Diagram
@import io.starwright.ops.docs.Site
@import io.starwright.config.model.Screen
@import io.starwright.warehouse.dictionary.StarColumn
@param Diagram diagram
@param String subject
<svg xmlns="http://www.w3.org/2000/svg" class="er" width="${diagram.width()}" height="${diagram.height()}" viewBox="0 0 ${diagram.width()} ${diagram.height()}" role="group" aria-label="Diagram of ${subject}">
  $unsafe{diagram.styles()}
  @for(Diagram.Line line : diagram.lines())
    <path class="part join near${line.from().id} near${line.to().id}" d="${line.path(diagram.width() / 2)}"><title>${line.from().table.name()}.${line.join().column()} = ${line.join().table()}.${line.join().key()}</title></path>
  @endfor
  @for(Diagram.Box box : diagram.boxes())
    <a href="${Site.pageOf(box.table.name())}" class="part ${Screen.word(box.table.kind())} box${box.id} ${diagram.lightsOf(box)}" transform="translate(${box.x} ${box.y})">
      <title>${(box.table.description() + " " + box.table.grain().replace("`", "")).strip()}</title>
      <rect class="frame" width="${box.width}" height="${box.height()}" rx="7"></rect>
      <rect class="head" width="${box.width}" height="${Diagram.HEAD}" rx="7"></rect>
      @if(!box.columns.isEmpty())
        <rect class="head" y="${Diagram.HEAD / 2}" width="${box.width}" height="${Diagram.HEAD / 2}"></rect>
      @endif
      <text class="name" x="12" y="21">${box.table.name()}</text>
      !{int y = Diagram.HEAD + 18;}
      @for(StarColumn column : box.columns)
        <text class="key" x="10" y="${y}">${Diagram.markOf(column)}</text>
        <text class="${Screen.word(column.role())}" x="32" y="${y}">${column.name()}</text>
        <text class="type" x="${box.width - 10}" y="${y}" text-anchor="end">${Diagram.typeOf(column)}</text>
        !{y += Diagram.ROW;}
      @endfor
      @if(box.more > 0)
        <text class="type" x="32" y="${y}">and ${box.more} more</text>
      @endif
    </a>
  @endfor
</svg>
