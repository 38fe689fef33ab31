package io.starwright.config.reading;

import io.starwright.config.model.Column;
import io.starwright.config.model.ColumnType;
import io.starwright.config.model.Dimension;
import io.starwright.config.model.Fact;
import io.starwright.config.model.Input;
import io.starwright.config.model.Origin;
import io.starwright.config.model.Partitioning;
import io.starwright.config.model.Reference;
import io.starwright.config.model.RowRules;
import io.starwright.config.model.Snapshot;
import io.starwright.config.syntax.Entry;
import io.starwright.config.syntax.Problems;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads one entry of {@code facts}. */
final class FactReader {

  private static final String AS_OF = "as_of";

  private final TableReader tables;
  private final Catalog<Dimension> dimensions;
  private final Problems problems;

  FactReader(TableReader tables, Catalog<Dimension> dimensions, Problems problems) {
    this.tables = tables;
    this.dimensions = dimensions;
    this.problems = problems;
  }

  Optional<Fact> read(Entry entry) {
    String table = tables.tableName(entry, "fact_");
    Columns columns = tables.columns(entry);
    Optional<Input> input = tables.input(entry);

    List<Column> slice = columns.findAll(entry.get("slice"));
    Fact.Mode mode = mode(entry);

    Origin changedAt = columns.time(entry.get("changed_at"));
    ReferenceReader roles = new ReferenceReader(tables, dimensions, problems);
    List<Reference> references =
        entry.get("references").children().stream()
            .flatMap(role ->
                (role.get("by").isWritten()
                        ? roles.reference(role, columns)
                        : roles.dayOfLoad(entry, role, input))
                    .stream())
            .toList();
    GrainReader grain = new GrainReader(entry, columns, references, problems);
    Snapshot snapshot = grain.snapshot();
    List<Column> key = grain.key(snapshot);
    List<Column> milestones = columns.findAll(entry.get("milestones"));
    Column at = at(entry, columns, references);
    RowRules rules =
        tables
            .rules()
            .read(
                entry,
                new Scope(
                    columns.all(),
                    references.stream().map(Reference::name).toList(),
                    references.stream()
                        .filter(Reference.ToMember.class::isInstance)
                        .map(Reference::name)
                        .toList(),
                    columns.areWhole()
                        && references.size() == entry.get("references").children().size(),
                    problems));
    if (!entry.get("columns").isWritten() && !entry.get("references").isWritten()) {
      problems.add(
          entry.line(),
          "'" + entry.name() + "' has no columns and no references",
          "add 'columns' or 'references'");
    }
    if (mode == Fact.Mode.APPEND && entry.get("sql").isWritten()) {
      problems.add(
          entry.get("mode").line(),
          "a query reads all its files again, so 'append' would count rows twice",
          "give the fact a key, or use mode: replace");
    }
    if (input.isEmpty()
        || !columns.areWhole()
        || references.size() < entry.get("references").children().size()) {
      return Optional.empty();
    }
    List<Reference.ToMember> junk =
        new JunkReader(tables, dimensions.all(), problems).read(entry, columns, input.get());
    List<Column> kept = new ArrayList<>(columns.all());
    junk.forEach(reference -> kept.removeAll(reference.dimension().columns()));
    Function<@Nullable Column, Fact> withAmount =
        amount ->
            new Fact(
                entry.name(),
                table,
                entry.get("was").texts(),
                input.get(),
                key,
                mode,
                slice,
                entry.get("resent").choiceOr(Fact.Resent.FAIL),
                changedAt,
                at,
                entry.get("date_means").choiceOr(Fact.DateMeans.START_OF_DAY),
                Stream.concat(references.stream(), junk.stream()).toList(),
                List.copyOf(kept),
                entry.get("delete_when").snippet().orElse(null),
                tables.rules().deleteLimit(entry),
                rules,
                amount,
                Names.indexes(entry),
                partitioning(entry.get("partition"), grain),
                snapshot,
                milestones,
                junk);
    Fact fact = withAmount.apply(amount(entry.get("amount"), withAmount.apply(null)));
    Names.requireIndexedColumns(entry, fact.tableColumns(), problems);
    Names.requireDistinctColumns(
        Stream.concat(
                fact.tableColumns().stream(), fact.flags().stream().map(Column::name).distinct())
            .toList(),
        entry.get("columns"),
        problems);
    return new FactRules(entry, fact, problems).check() ? Optional.of(fact) : Optional.empty();
  }

  private static @Nullable Partitioning partitioning(Entry setting, GrainReader grain) {
    return grain
        .day(setting.get("by"))
        .map(day -> new Partitioning(day, setting.get("every").choiceOr(Partitioning.Period.MONTH)))
        .orElse(null);
  }

  /** It must be known of a row whose member is missing, and be in the fact's own table. */
  private @Nullable Column amount(Entry setting, Fact fact) {
    List<Column> numbers =
        (setting.isWritten() ? fact.declaredColumns() : fact.rowColumns())
            .stream()
                .filter(column -> column.type().isNumber())
                .filter(column -> setting.isWritten() || fact.columns().contains(column))
                .toList();
    Optional<Column> named = Column.find(numbers, setting.text().orElse("amount"));
    if (named.isEmpty()) {
      setting
          .text()
          .ifPresent(name ->
              problems.unknown(
                  setting.line(),
                  "numeric column",
                  name,
                  numbers.stream().map(Column::name).toList()));
    }
    return named
        .or(() ->
            numbers.stream()
                .filter(column -> column.type().kind() == ColumnType.Kind.DECIMAL)
                .reduce((earlier, later) -> later))
        .orElse(null);
  }

  private Fact.Mode mode(Entry entry) {
    boolean keyed = !entry.get("key").children().isEmpty();
    Entry setting = entry.get("mode");
    boolean isSnapshot = entry.get("snapshot").isWritten();
    Fact.Mode mode =
        setting.choiceOr(
            isSnapshot
                ? Fact.Mode.SLICES
                : entry.get("milestones").isWritten() ? Fact.Mode.ACCUMULATE : Fact.Mode.UPSERT);
    if (setting.isWritten() && setting.text().isEmpty()) {
      return mode;
    }
    if (isSnapshot && (mode == Fact.Mode.APPEND || mode == Fact.Mode.ACCUMULATE)) {
      tables.refuse(entry.get("snapshot"), "mode: slices, upsert or replace");
    } else if (!keyed && mode == Fact.Mode.ACCUMULATE) {
      problems.add(
          setting.line(),
          "'" + entry.name() + "' has no key, so its rows cannot accumulate",
          "add key: [the columns that identify an order, a claim or the like]");
    } else if (!keyed && mode == Fact.Mode.UPSERT) {
      problems.add(
          setting.line(),
          "'" + entry.name() + "' has no key, so it must name a mode",
          "add key: [the columns that identify a row], or mode: append, replace or slices");
    } else if (!keyed) {
      Stream.of("changed_at", "duplicates", "delete_when")
          .forEach(name -> tables.refuse(entry.get(name), "a key"));
    } else if (mode == Fact.Mode.APPEND) {
      problems.add(
          setting.line(),
          "'append' is for rows with no key",
          "remove 'mode': new keys are added anyway");
    }
    if (mode != Fact.Mode.APPEND) {
      tables.refuse(entry.get("resent"), "mode: append");
    }
    if (mode != Fact.Mode.SLICES) {
      tables.refuse(entry.get("slice"), "mode: slices");
    } else if (entry.get("slice").children().isEmpty() && !isSnapshot) {
      problems.add(
          setting.line(),
          "mode: slices needs 'slice'",
          "add slice: [the columns whose values name a slice]");
    }
    if (mode == Fact.Mode.ACCUMULATE) {
      tables.refuse(entry.get("duplicates"), "rows that do not accumulate");
    } else {
      tables.refuse(entry.get("milestones"), "mode: accumulate");
    }
    if (mode != Fact.Mode.REPLACE && mode != Fact.Mode.SLICES) {
      tables.refuse(entry.get("max_deletes"), "mode: replace or slices");
    }
    return mode;
  }

  private @Nullable Column at(Entry fact, Columns columns, List<Reference> references) {
    Entry entry = fact.get("at");
    for (Reference reference : references) {
      if (!entry.isWritten()
          && reference instanceof Reference.ToMember role
          && role.dimension().isVersioned()) {
        problems.add(
            fact.line(),
            "'"
                + fact.name()
                + "' needs 'at' to pick a version of "
                + role.dimension().name()
                + ", which has an scd 2 column",
            "add at: and the column that holds the fact's time, or at: as_of");
      }
    }
    boolean isAsOf =
        entry.text().orElse(AS_OF).equals(AS_OF) && !fact.get("columns").get(AS_OF).isWritten();
    Column at = isAsOf ? null : columns.find(entry).orElse(null);
    if (at != null && !at.type().isTime()) {
      problems.add(
          entry.line(),
          "'" + at.name() + "' is not a date or timestamp",
          "name a column that holds the fact's time");
    }
    if (isAsOf || (at != null && !at.type().equals(ColumnType.DATE))) {
      tables.refuse(fact.get("date_means"), "an 'at' of type date");
    }
    return at;
  }
}
