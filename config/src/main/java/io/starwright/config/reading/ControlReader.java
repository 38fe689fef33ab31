package io.starwright.config.reading;

import io.starwright.config.model.Attribute;
import io.starwright.config.model.Control;
import io.starwright.config.model.Fact;
import io.starwright.config.model.Origin;
import io.starwright.config.model.TimeFormat;
import io.starwright.config.syntax.Entry;
import io.starwright.config.syntax.Problems;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Reads one entry of {@code controls}. */
final class ControlReader {

  private final TableReader tables;
  private final Catalog<Fact> facts;
  private final Problems problems;

  ControlReader(TableReader tables, Catalog<Fact> facts, Problems problems) {
    this.tables = tables;
    this.facts = facts;
    this.problems = problems;
  }

  Optional<Control> read(Entry entry) {
    Optional<Fact> fact =
        entry.get("fact").text().flatMap(name -> facts.find(name, entry.get("fact").line()));
    Optional<Control.Against> against =
        entry.get("against").isWritten()
            ? against(entry.get("against"), entry.get("by").texts())
            : Optional.empty();
    if (fact.isEmpty()) {
      return Optional.empty();
    }
    List<Attribute> by = tables.attributes(entry.get("by"), fact.get());
    Function<String, BigDecimal> number =
        setting -> entry.get(setting).text().map(BigDecimal::new).orElse(BigDecimal.ZERO);
    return against
        .filter(rows -> rows.by().size() == by.size())
        .flatMap(
            rows ->
                entry
                    .get("measure")
                    .snippet()
                    .map(
                        measure ->
                            new Control(
                                entry.name(),
                                fact.get(),
                                by,
                                measure,
                                rows,
                                new Control.Tolerance(
                                    number.apply("tolerance"), number.apply("tolerance_percent")),
                                entry.get("action").choiceOr(Control.Action.WARN))));
  }

  private Optional<Control.Against> against(Entry entry, List<String> paths) {
    List<String> columns =
        entry.get("by").isWritten()
            ? entry.get("by").texts()
            : paths.stream().map(path -> path.replace('.', '_')).toList();
    if (columns.size() != paths.size()) {
      problems.add(
          entry.get("by").line(),
          "'by' names " + columns.size() + " source columns for " + paths.size() + " groups",
          "give one for each of: " + String.join(", ", paths));
    }
    if (columns.isEmpty() && !entry.get("total").isWritten()) {
      problems.add(
          entry.line(),
          "'against' reads no column",
          "name the column to sum in 'total', or add 'by' to the control");
    }
    TimeFormat format = Sources.format(entry.get("format"), problems);
    Function<String, Origin> source = name -> new Origin.Source(List.of(name), format, null);
    return tables
        .input(entry)
        .map(
            input ->
                new Control.Against(
                    input,
                    columns.stream().map(source).toList(),
                    entry
                        .get("total")
                        .text()
                        .<Origin>map(name -> new Origin.Source(List.of(name), null, null))
                        .orElse(null),
                    tables.rules().read(entry),
                    entry.get("groups").choiceOr(Control.Coverage.LISTED)));
  }
}
