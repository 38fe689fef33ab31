package io.starwright.config.reading;

import io.starwright.config.model.Attribute;
import io.starwright.config.model.Cleansing;
import io.starwright.config.model.Column;
import io.starwright.config.model.Control;
import io.starwright.config.model.Fact;
import io.starwright.config.model.Input;
import io.starwright.config.model.Origin;
import io.starwright.config.model.Reference;
import io.starwright.config.model.TimeFormat;
import io.starwright.config.syntax.Entry;
import io.starwright.config.syntax.Problems;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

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
            ? against(entry.get("against"), entry.get("by").texts(), fact)
            : Optional.empty();
    if (fact.isEmpty()) {
      return Optional.empty();
    }
    List<Attribute> by = tables.attributes(entry.get("by"), fact.get());
    Function<String, BigDecimal> number =
        setting -> entry.get(setting).text().map(BigDecimal::new).orElse(BigDecimal.ZERO);
    return against
        .filter(rows -> rows.by().size() == by.size())
        .flatMap(rows ->
            entry
                .get("measure")
                .snippet()
                .map(measure ->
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

  private Optional<Control.Against> against(Entry entry, List<String> paths, Optional<Fact> fact) {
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

    return tables
        .input(entry)
        .map(input ->
            new Control.Against(
                input,
                columns.stream().map(name -> source(name, format, input, fact)).toList(),
                entry.get("total").text().map(name -> source(name, null, input, fact)).orElse(null),
                tables.rules().read(entry),
                entry.get("groups").choiceOr(Control.Coverage.LISTED)));
  }

  /**
   * A column of the fact's own source is cleansed as the fact has it, or the two could not agree.
   */
  private static Origin source(
      String name, @Nullable TimeFormat format, Input input, Optional<Fact> fact) {
    Cleansing cleansing =
        fact.filter(own -> own.input().equals(input)).stream()
            .flatMap(own ->
                Stream.concat(
                    own.columns().stream().map(Column::origin),
                    own.references().stream()
                        .flatMap(reference ->
                            reference instanceof Reference.ToMember role
                                ? role.by().stream()
                                : Stream.empty())))
            .filter(origin ->
                origin instanceof Origin.Source read
                    && read.names().stream().anyMatch(name::equalsIgnoreCase))
            .map(Origin::cleansing)
            .findFirst()
            .orElse(Cleansing.NONE);
    return new Origin.Source(List.of(name), format, null, cleansing);
  }
}
