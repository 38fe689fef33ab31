package io.starwright.ops.docs;

import static java.util.stream.Collectors.joining;

import io.starwright.config.model.Audit;
import io.starwright.config.model.CalendarColumn;
import io.starwright.config.model.Screen;
import io.starwright.ops.report.Assets;
import io.starwright.warehouse.dictionary.StarColumn;
import io.starwright.warehouse.dictionary.StarTable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** An entity-relationship diagram, laid out and ready to be drawn. */
public record Diagram(int width, int height, List<Box> boxes, List<Line> lines, boolean isOutline) {

  public static final int HEAD = 32;
  public static final int ROW = 20;
  static final int MARGIN = 12;

  /** The text is monospaced, so that its width is known without the reader's fonts. */
  private static final double CHARACTER = 7.3;

  private static final int MOST_FACTS_IN_DETAIL = 4;
  private static final int MOST_TABLES_IN_DETAIL = 24;

  /** A table, with the columns that are shown. */
  public static final class Box {
    public final int id;
    public final StarTable table;
    public final List<StarColumn> columns;

    /** How many more columns there are, housekeeping aside. */
    public final int more;

    public int width;
    public int x;
    public int y;

    private Box(int id, StarTable table, List<StarColumn> columns, int more) {
      this.id = id;
      this.table = table;
      this.columns = columns;
      this.more = more;
      this.width =
          Math.max(
              28 + (int) (widthOf(table.name()) * 1.09),
              columns.stream()
                  .mapToInt(column -> 66 + widthOf(column.name() + typeOf(column)))
                  .max()
                  .orElse(0));
    }

    public int height() {
      return columns.isEmpty() ? HEAD : HEAD + ROW * (columns.size() + (more > 0 ? 1 : 0)) + 8;
    }

    /** The height at which a line meets a column. */
    int heightOf(String column) {
      int row = columns.stream().map(StarColumn::name).toList().indexOf(column);
      return y + (row < 0 ? HEAD / 2 : HEAD + 4 + ROW * row + ROW / 2);
    }
  }

  /** A join, from the table with the pointing column. */
  public record Line(Box from, Box to, StarTable.Join join) {

    private static final int STUB = 14;

    /** A curve, with a crow's foot where many rows can meet and a bar where one does. */
    public String path(int middle) {
      boolean isLoop = from.x == to.x;
      int way =
          isLoop ? (from.x + from.width / 2 < middle ? -1 : 1) : Integer.signum(to.x - from.x);
      int back = isLoop ? way : -way;
      int x1 = from.x + (way > 0 ? from.width : 0);
      int x2 = to.x + (back > 0 ? to.width : 0);
      int y1 = from.heightOf(join.column());
      int y2 = to.heightOf(join.key());
      int pull = isLoop ? DiagramLayout.LOOP : Math.abs(x2 - x1) / 2;
      return String.format(
              Locale.ROOT,
              "M%d %dh%dC%d %d %d %d %d %dH%d",
              x1,
              y1,
              way * STUB,
              x1 + way * pull,
              y1,
              x2 + back * pull,
              y2,
              x2 + back * STUB,
              y2,
              x2)
          + String.format(Locale.ROOT, "M%d %dl%d 5l%d 5", x1, y1 - 5, way * 10, -way * 10)
          + String.format(Locale.ROOT, "M%d %dv10", x2 + back * 8, y2 - 5);
    }
  }

  /**
   * Draws tables with their columns or, if they are too many for that to be read, as an outline of
   * names. Aggregates join nothing, and every fact joins the audit dimension, so neither is drawn.
   */
  static Diagram of(List<StarTable> all) {
    List<StarTable> tables =
        all.stream()
            .filter(table -> table.kind() != StarTable.Kind.AGGREGATE)
            .filter(table -> !table.name().equals(Audit.TABLE))
            .toList();
    long facts = tables.stream().filter(table -> table.kind() == StarTable.Kind.FACT).count();
    boolean isOutline =
        facts > MOST_FACTS_IN_DETAIL || (facts > 1 && tables.size() > MOST_TABLES_IN_DETAIL);
    Map<String, Box> boxes = new LinkedHashMap<>();
    for (StarTable table : tables) {
      boolean isBrief = tables.size() > 9 || table.name().equals(CalendarColumn.TABLE);
      int room = table.kind() == StarTable.Kind.FACT ? 24 : isBrief ? 6 : 12;
      boxes.put(
          table.name(),
          isOutline ? new Box(boxes.size(), table, List.of(), 0) : box(boxes.size(), table, room));
    }
    List<Line> lines = new ArrayList<>();
    for (Box box : boxes.values()) {
      for (StarTable.Join join : box.table.joins()) {
        Optional.ofNullable(boxes.get(join.table()))
            .ifPresent(other -> lines.add(new Line(box, other, join)));
      }
    }
    List<Box> placed = List.copyOf(boxes.values());
    new DiagramLayout(placed, lines, isOutline).place();
    int slack =
        MARGIN
            + (lines.stream().anyMatch(line -> line.from.x == line.to.x) ? DiagramLayout.LOOP : 0);
    placed.forEach(box -> box.x += slack);
    return new Diagram(
        placed.stream().mapToInt(box -> box.x + box.width).max().orElse(0) + slack,
        placed.stream().mapToInt(box -> box.y + box.height()).max().orElse(0) + MARGIN,
        placed,
        lines,
        isOutline);
  }

  /** Keys are always shown, since lines end at them. */
  private static Box box(int id, StarTable table, int room) {
    List<StarColumn> visible =
        table.columns().stream()
            .filter(column -> column.role() != StarColumn.Role.HOUSEKEEPING)
            .toList();
    List<StarColumn> shown =
        IntStream.range(0, visible.size())
            .filter(
                i -> i < room || visible.size() == room + 1 || !markOf(visible.get(i)).isEmpty())
            .mapToObj(visible::get)
            .toList();
    return new Box(id, table, shown, visible.size() - shown.size());
  }

  public static String markOf(StarColumn column) {
    return switch (column.role()) {
      case SURROGATE_KEY -> "PK";
      case NATURAL_KEY -> "NK";
      case FOREIGN_KEY -> "FK";
      case ATTRIBUTE, MEASURE, LEVEL, MILESTONE, HOUSEKEEPING -> "";
    };
  }

  public static String typeOf(StarColumn column) {
    return column.type() == null ? "" : Screen.word(column.type().kind());
  }

  /** East Asian characters take two places. */
  private static int widthOf(String text) {
    return (int) (CHARACTER * text.codePoints().map(c -> c >= 0x2E80 ? 2 : 1).sum());
  }

  /** The classes by which a box stays lit while it, or one that it joins, is pointed at. */
  public String lightsOf(Box box) {
    return Stream.concat(
            Stream.of(box),
            lines.stream()
                .filter(line -> line.from == box || line.to == box)
                .flatMap(line -> Stream.of(line.from, line.to)))
        .map(other -> "near" + other.id)
        .distinct()
        .collect(joining(" "));
  }

  /** The diagram's own style element, so that it is the same in a page and as a file. */
  public String styles() {
    return boxes.stream()
        .map(box ->
            String.format(
                Locale.ROOT,
                ".er:has(.box%1$d:is(:hover,:focus-visible))"
                    + " .part:not(.near%1$d){opacity:.12}.er:has(.box%1$d:is(:hover,:focus-visible))"
                    + " path.near%1$d{stroke:var(--link,#4338ca)}",
                box.id))
        .collect(joining("\n", "<style>" + Assets.text("diagram.css"), "</style>"));
  }
}
