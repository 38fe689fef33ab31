package io.starwright.config.reading;

import static java.util.stream.Collectors.joining;

import io.starwright.config.model.CalendarColumn;
import io.starwright.config.model.Cleansing;
import io.starwright.config.model.Column;
import io.starwright.config.model.ColumnType;
import io.starwright.config.model.Dimension;
import io.starwright.config.model.DimensionInput;
import io.starwright.config.model.Fact;
import io.starwright.config.model.Input;
import io.starwright.config.model.Origin;
import io.starwright.config.model.Partitioning;
import io.starwright.config.model.Reference;
import io.starwright.config.model.RowRules;
import io.starwright.config.model.Snapshot;
import io.starwright.config.model.SourceSystem;
import io.starwright.config.model.SourceTable;
import io.starwright.config.model.TimeFormat;
import io.starwright.config.syntax.Entry;
import io.starwright.config.syntax.Problems;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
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
    List<Reference> references =
        entry.get("references").children().stream()
            .flatMap(role ->
                (role.get("by").isWritten()
                        ? reference(role, columns)
                        : dayOfLoad(entry, role, input))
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

  /** A reference with no {@code by}, which only a snapshot's day can be. */
  private Optional<Reference> dayOfLoad(Entry fact, Entry entry, Optional<Input> input) {
    Optional<String> dimension = entry.get("dimension").text();
    if (!GrainReader.isSnapshotDay(fact, entry)
        || !dimension.equals(Optional.of(CalendarColumn.DIMENSION))) {
      // Where it lacks 'dimension' too, the grammar has said so.
      dimension.ifPresent(name ->
          problems.add(
              entry.line(),
              "'" + entry.name() + "' lacks 'by'",
              "add by: and the source columns that hold the member's key"));
      return Optional.empty();
    }
    Names.requirePlain(entry, "reference", problems);
    Stream.of("source", "match", "missing", "format", "cleanse", "map")
        .forEach(setting -> tables.refuse(entry.get(setting), "'by'"));
    return Optional.of(
        new Reference.ToDay(
            entry.name(),
            entry.get("was").texts(),
            input.filter(Input::hasFileTimes).isPresent()
                ? new Origin.Source(List.of(SourceTable.FILE_TIME_COLUMN), null, null)
                : new Origin.AsOf()));
  }

  Optional<Reference> reference(Entry entry, Columns columns) {
    Names.requirePlain(entry, "reference", problems);
    String name = entry.get("dimension").text().orElse(entry.name());
    TimeFormat format = Sources.format(entry.get("format"), problems);
    List<Origin> by =
        entry.get("by").texts().stream()
            .map(column -> columns.origin(List.of(column), format))
            .toList();
    if (name.equals(CalendarColumn.DIMENSION)) {
      Stream.of("missing", "match")
          .forEach(setting -> tables.refuse(entry.get(setting), "a declared dimension"));
      if (entry.get("by").isWritten() && by.size() != 1) {
        problems.add(
            entry.get("by").line(),
            "the calendar is looked up by one column",
            "name a date or timestamp column");
      }
      return by.stream()
          .findFirst()
          .map(day ->
              new Reference.ToDay(
                  entry.name(),
                  entry.get("was").texts(),
                  columns.requireTime(
                      cleansed(entry, day, ColumnType.DATE, Cleansing.NONE), entry.line())));
    }
    return dimensions
        .find(name, entry.get("dimension").line(), CalendarColumn.DIMENSION)
        .flatMap(dimension -> role(entry, dimension, by));
  }

  private Optional<Reference> role(Entry entry, Dimension dimension, List<Origin> by) {
    if (entry.get("source").isWritten()) {
      return roleInSystem(entry, dimension, by);
    }
    if (dimension.hasSystems() && by.size() == 1 && !entry.get("match").isWritten()) {
      problems.add(
          entry.line(),
          "the reference does not say whose ids '" + entry.get("by").texts().get(0) + "' holds",
          "add source: and one of "
              + dimension.systems().stream().map(SourceSystem::code).collect(joining(", ")));
      return Optional.empty();
    }
    if (!entry.get("match").isWritten()
        && !entry.get("cleanse").isWritten()
        && dimension.inputs().stream()
            .anyMatch(input ->
                input.system() != null && input.idParts().get(0).cleansing().rewritesText())) {
      problems.add(
          entry.line(),
          "a source of "
              + dimension.name()
              + " cleanses its ids, and the reference does not say which source it names",
          "add 'source'; or cleanse the id in the sql of a declared column, and write cleanse: []"
              + " here");
    }
    List<Column> supplied =
        dimension.hasSystems() ? dimension.columns() : dimension.mainInput().columns();
    List<Column> match = new ArrayList<>();
    for (String name : entry.get("match").texts()) {
      Column.find(supplied, name)
          .ifPresentOrElse(
              match::add,
              () ->
                  problems.unknown(
                      entry.get("match").line(),
                      "column of " + dimension.name(),
                      name,
                      supplied.stream().map(Column::name).toList()));
    }
    if (match.size() < entry.get("match").children().size()) {
      return Optional.empty();
    }
    List<Column> compared = match.isEmpty() ? dimension.key() : List.copyOf(match);
    boolean alternate = !compared.equals(dimension.key());
    Reference.Missing missing =
        entry
            .get("missing")
            .choiceOr(alternate ? Reference.Missing.UNKNOWN : Reference.Missing.INFER);
    if (alternate && missing == Reference.Missing.INFER) {
      problems.add(
          entry.get("missing").line(),
          "a placeholder needs the member's key, which an alternate key does not give",
          "use missing: unknown or reject");
    }
    return tables.fitsKey(entry.get("by"), compared)
        ? Optional.of(
            new Reference.ToMember(
                entry.name(),
                entry.get("was").texts(),
                dimension,
                IntStream.range(0, by.size())
                    .mapToObj(i ->
                        cleansed(
                            entry,
                            by.get(i),
                            compared.get(i).type(),
                            compared.get(i).origin().cleansing()))
                    .toList(),
                compared,
                missing))
        : Optional.empty();
  }

  /**
   * Unless the reference or a declared column says otherwise, a key is cleansed as it is in its
   * dimension, or it would not find its member. An empty one stays empty.
   */
  private Origin cleansed(Entry reference, Origin by, ColumnType type, Cleansing ofDimension) {
    if (!(by instanceof Origin.Source source)) {
      Stream.of("cleanse", "map")
          .filter(setting ->
              !reference.get(setting).texts().isEmpty()
                  || reference.get(setting).text().isPresent())
          .forEach(
              setting -> tables.refuse(reference.get(setting), "a 'by' that names source columns"));
      return by;
    }
    if (reference.get("cleanse").isWritten() || reference.get("map").isWritten()) {
      return source.cleansedBy(tables.cleansing().read(reference, type));
    }
    return source.cleansing().equals(Cleansing.NONE)
        ? source.cleansedBy(new Cleansing(ofDimension.rules(), ofDimension.map(), null))
        : source;
  }

  /** A reference by one system's ids, which are read as that system's are. */
  private Optional<Reference> roleInSystem(Entry entry, Dimension dimension, List<Origin> by) {
    Entry code = entry.get("source");
    tables.refuse(entry.get("match"), "a reference with no 'source'");
    Optional<DimensionInput> input =
        dimension.inputs().stream()
            .filter(one -> one.system() != null && code.text().equals(Optional.of(one.name())))
            .findFirst();
    if (input.isEmpty()) {
      code.text()
          .ifPresent(text ->
              problems.unknown(
                  code.line(),
                  "source of " + dimension.name(),
                  text,
                  dimension.systems().stream().map(SourceSystem::code).toList()));
      return Optional.empty();
    }
    List<Origin.Source> parts = input.get().idParts();
    if (parts.isEmpty()) {
      // That the system has no key is reported where it is declared.
      return Optional.empty();
    }
    List<Origin> given =
        by.stream()
            .map(part -> cleansed(entry, part, ColumnType.TEXT, parts.get(0).cleansing()))
            .toList();
    List<Origin.Source> read =
        given.stream()
            .filter(Origin.Source.class::isInstance)
            .map(Origin.Source.class::cast)
            .toList();
    if (given.size() != parts.size() || (given.size() > 1 && read.size() < given.size())) {
      problems.add(
          entry.get("by").line(),
          "'by' does not fit the key of " + input.get().name(),
          "name " + parts.size() + " of the source's columns");
      return Optional.empty();
    }
    return Optional.of(
        new Reference.ToMember(
            entry.name(),
            entry.get("was").texts(),
            dimension,
            List.of(
                new Origin.Constant(input.get().name()),
                given.size() == 1 ? given.get(0) : new Origin.Joined(read)),
            dimension.key(),
            entry.get("missing").choiceOr(Reference.Missing.INFER)));
  }
}
