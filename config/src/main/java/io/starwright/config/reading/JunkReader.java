package io.starwright.config.reading;

import io.starwright.config.model.Aliases;
import io.starwright.config.model.Column;
import io.starwright.config.model.Dimension;
import io.starwright.config.model.DimensionInput;
import io.starwright.config.model.Input;
import io.starwright.config.model.Origin;
import io.starwright.config.model.Reference;
import io.starwright.config.syntax.Entry;
import io.starwright.config.syntax.Problems;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Reads a fact's {@code junk}: the dimensions that take some of its columns. */
record JunkReader(TableReader tables, List<Dimension> declared, Problems problems) {

  List<Reference.ToMember> read(Entry fact, Columns columns, Input input) {
    Set<String> moved = new HashSet<>();
    List<Reference.ToMember> junk = new ArrayList<>();
    for (Entry entry : fact.get("junk").children()) {
      Names.requirePlain(entry, "dimension", problems);
      if (entry.get("table").isWritten()
          && declared.stream().anyMatch(other -> other.name().equalsIgnoreCase(entry.name()))) {
        problems.add(
            entry.line(),
            "a dimension is already named '" + entry.name() + "'",
            "choose another name");
      }
      List<Column> flags = columns.findAll(entry.get("columns"));
      if (entry.get("columns").isWritten() && entry.get("columns").children().isEmpty()) {
        problems.add(
            entry.line(), "'" + entry.name() + "' has no columns", "list some of the fact's");
      }
      for (Column flag : flags) {
        if (!moved.add(flag.name())) {
          problems.add(
              entry.line(),
              "'" + flag.name() + "' is in two junk dimensions",
              "remove it from one of them");
        }
      }
      Dimension dimension = dimension(entry, flags, input);
      Names.requireDistinctColumns(dimension.tableColumns(), fact.get("columns"), problems);
      junk.add(
          new Reference.ToMember(
              entry.name(),
              List.of(),
              dimension,
              flags.stream().<Origin>map(Origin.Declared::new).toList(),
              flags,
              Reference.Missing.INFER));
    }
    return List.copyOf(junk);
  }

  /** Its members come from the fact's rows, and all its columns together are their key. */
  private Dimension dimension(Entry entry, List<Column> flags, Input input) {
    return new Dimension(
        entry.name(),
        tables.tableName(entry, "dim_"),
        List.of(),
        flags,
        flags,
        List.of(
            new DimensionInput(
                DimensionInput.MAIN,
                input,
                flags,
                null,
                null,
                DimensionInput.History.PARTIAL,
                Dimension.Deletes.IGNORE,
                tables.rules().read(entry),
                null)),
        List.of(),
        List.of(),
        tables.rules().deleteLimit(entry),
        Dimension.Tracking.ALWAYS,
        Set.of(),
        List.of(),
        new Aliases(List.of(), null),
        Duration.ZERO,
        List.of(),
        List.of(),
        List.of());
  }
}
