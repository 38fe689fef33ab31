package io.starwright.ops.docs;

import io.starwright.ops.docs.Cell.Style;
import io.starwright.ops.docs.Tabular.Field;
import io.starwright.warehouse.overview.Words;
import io.starwright.warehouse.sizing.Sizing;
import io.starwright.warehouse.sizing.TableSize;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.LongFunction;

/** The sizing of the star, as a table. */
public record SizingSheet(Sizing sizing) {

  public Tabular tabular() {
    return Tabular.of(
        sizing.tables(),
        List.of(
            new Field<>(
                "Table",
                size ->
                    Cell.of(Style.SUBJECT, size.table().name())
                        .linkedTo(Site.pageOf(size.table().name()))),
            new Field<>("Rows", size -> Cell.number(Optional.of(size.rows()))),
            new Field<>("Row length (bytes)", size -> Cell.size(Optional.of(size.rowLength()))),
            new Field<>("Data (bytes)", size -> Cell.size(Optional.of(size.dataBytes()))),
            new Field<>("On disk (bytes)", size -> Cell.size(Optional.of(size.diskBytes()))),
            new Field<>(
                "New rows a day", size -> Cell.rate(size.growth().map(TableSize.Growth::rows))),
            new Field<>("Rows in 6 months", size -> Cell.number(size.futureRows())),
            new Field<>("Data in 6 months (bytes)", size -> Cell.size(size.futureDataBytes())),
            new Field<>("On disk in 6 months (bytes)", size -> Cell.size(size.futureDiskBytes())),
            new Field<>("Growth is estimated", size -> Cell.of(Style.QUIET, basis(size)))));
  }

  private static String basis(TableSize size) {
    return size.growth()
        .map(growth ->
            switch (growth.basis()) {
              case MEASURED ->
                  (growth.rows().isRough() ? "roughly, from " : "from ")
                      + Words.counted(growth.rows().days(), "day")
                      + " of loads";
              case IN_STEP -> "in step with " + size.table().belongsTo();
              case BUILT_IN ->
                  growth.rows().perDay() > 0
                      ? "by the calendar"
                      : "as none: its rows are combinations";
            })
        .orElse("not yet: too few loads");
  }

  /** The sum over all tables; a dash if one of them has no figure. */
  public String total(Function<TableSize, Optional<Long>> figure, LongFunction<String> words) {
    List<Long> known =
        sizing.tables().stream().flatMap(size -> figure.apply(size).stream()).toList();
    return known.size() < sizing.tables().size()
        ? "–"
        : words.apply(known.stream().mapToLong(Long::longValue).sum());
  }

  public boolean lacksGrowth() {
    return sizing.tables().stream().anyMatch(size -> size.growth().isEmpty());
  }

  public boolean isRough() {
    return sizing.tables().stream()
        .flatMap(size -> size.growth().stream())
        .anyMatch(growth -> growth.basis() == TableSize.Basis.MEASURED && growth.rows().isRough());
  }
}
