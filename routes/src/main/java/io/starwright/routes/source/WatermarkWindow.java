package io.starwright.routes.source;

import io.starwright.config.model.Place;
import io.starwright.config.model.SourceTable;
import io.starwright.warehouse.input.ColumnNames;
import io.starwright.warehouse.ledger.Checksums;
import io.starwright.warehouse.ledger.Position;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Which rows a load reads of a table with a watermark, and how far it has then come. */
final class WatermarkWindow {

  private final Landing.Context context;
  private final Retries retries;
  private final SourceTable table;
  private final Place.Watermark watermark;
  private final String column;
  private final String quotedColumn;
  private final String reading;
  private final Optional<Instant> compared;
  private final boolean isComplete;
  private final Optional<Mark> last;

  /** Takes all the table's columns, and the source's way to quote one. */
  WatermarkWindow(
      Landing.Context context,
      Retries retries,
      SourceTable table,
      Place.Watermark watermark,
      List<String> columns,
      UnaryOperator<String> quoting) {
    this.context = context;
    this.retries = retries;
    this.table = table;
    this.watermark = watermark;
    this.column =
        columns.stream()
            .filter(name -> ColumnNames.fold(name).equals(ColumnNames.fold(watermark.column())))
            .findFirst()
            .orElseThrow(() ->
                retries.refusal(
                    table.name()
                        + " has no column '"
                        + watermark.column()
                        + "' for its watermark. It has: "
                        + String.join(", ", columns)));
    this.quotedColumn = quoting.apply(column);
    Place.Database place = (Place.Database) table.place();
    this.reading =
        Checksums.of(
            List.of(place.link().identity(), place.relation(), quotedColumn, table.timezone())
                .toString());
    List<Optional<Position>> readers = context.positions().apply(table);
    List<Position> known =
        readers.stream()
            .flatMap(Optional::stream)
            .filter(position -> position.reading().equals(reading))
            .toList();
    this.compared = known.stream().map(Position::compared).min(Comparator.naturalOrder());
    this.isComplete =
        watermark.findDeletesEvery() != null
            && compared
                .filter(time -> !time.plus(watermark.findDeletesEvery()).isAfter(context.asOf()))
                .isPresent();
    // The reader that is furthest behind decides.
    List<Mark> marks =
        known.stream().flatMap(position -> Mark.parse(position.mark()).stream()).toList();
    this.last =
        marks.size() < readers.size() || isComplete
            ? Optional.empty()
            : marks.stream().min(Comparator.comparing(Mark::rank));
  }

  /** As the source names it. */
  String column() {
    return column;
  }

  /** A where clause, or nothing. */
  String where() {
    SourceDialect dialect = SourceDialect.of(retries.link().url());
    return last.map(mark ->
            " where "
                + mark.window(quotedColumn, watermark, dialect, table.timezone())
                + " or "
                + quotedColumn
                + " is null")
        .orElse("");
  }

  /**
   * Takes the column's highest value in the window, and the moment up to which the source was seen.
   */
  Position next(Optional<String> highest, Instant settled) {
    // A row that is dated in the future must not put the rows that are yet to come behind the
    // watermark.
    Optional<Mark> next =
        highest.map(value -> markOf(value).notAfter(settled, table.timezone())).or(() -> last);
    return new Position(
        reading,
        next.map(Mark::text).orElse(""),
        isComplete ? context.asOf() : compared.orElse(context.asOf()),
        isComplete,
        0);
  }

  private Mark markOf(String value) {
    Mark mark =
        Mark.parse(value.equals("infinity") ? "9999-01-01" : value)
            .orElseThrow(() ->
                retries.refusal(
                    "the watermark of "
                        + table.name()
                        + " holds '"
                        + value
                        + "', which is neither a time nor a number"));
    if (mark instanceof Mark.Id ? watermark.lookBack() != null : watermark.lookBackIds() != null) {
      throw retries.refusal(
          "the watermark of "
              + table.name()
              + (mark instanceof Mark.Id
                  ? " holds numbers, so give look_back as a number"
                  : " holds times, so give look_back as a period, such as 1h"));
    }
    return mark;
  }
}
