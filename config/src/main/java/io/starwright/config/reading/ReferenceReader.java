package io.starwright.config.reading;

import static java.util.stream.Collectors.joining;

import io.starwright.config.model.CalendarColumn;
import io.starwright.config.model.Cleansing;
import io.starwright.config.model.Column;
import io.starwright.config.model.ColumnType;
import io.starwright.config.model.Dimension;
import io.starwright.config.model.DimensionInput;
import io.starwright.config.model.Input;
import io.starwright.config.model.Origin;
import io.starwright.config.model.Reference;
import io.starwright.config.model.SourceSystem;
import io.starwright.config.model.SourceTable;
import io.starwright.config.model.TimeFormat;
import io.starwright.config.syntax.Entry;
import io.starwright.config.syntax.Problems;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads a reference to a dimension, be it a fact's, a bridge's or another dimension's. */
record ReferenceReader(TableReader tables, Catalog<Dimension> dimensions, Problems problems) {
  /** A reference with no {@code by}, which only a snapshot's day can be. */
  Optional<Reference> dayOfLoad(Entry fact, Entry entry, Optional<Input> input) {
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
                input.system() != null
                    && input.idParts().stream()
                        .anyMatch(part -> part.cleansing().rewritesText()))) {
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
