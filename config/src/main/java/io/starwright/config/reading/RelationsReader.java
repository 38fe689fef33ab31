package io.starwright.config.reading;

import io.starwright.config.model.Column;
import io.starwright.config.model.ColumnType;
import io.starwright.config.model.Dimension;
import io.starwright.config.model.Hierarchy;
import io.starwright.config.model.Origin;
import io.starwright.config.model.Outrigger;
import io.starwright.config.model.Reference;
import io.starwright.config.model.Scd;
import io.starwright.config.syntax.Entry;
import io.starwright.config.syntax.Problems;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;

/** Reads a dimension's {@code references} and {@code hierarchies}. */
final class RelationsReader {

  private static final long MAX_ROWS = 20_000_000;

  private final TableReader tables;
  private final Problems problems;
  private final Set<String> hierarchyNames = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

  RelationsReader(TableReader tables, Problems problems) {
    this.tables = tables;
    this.problems = problems;
  }

  /** The references that could be read. */
  List<Outrigger> outriggers(Entry dimension, Columns columns, Catalog<Dimension> dimensions) {
    ReferenceReader references = new ReferenceReader(tables, dimensions, problems);
    List<Outrigger> outriggers = new ArrayList<>();
    for (Entry entry : dimension.get("references").children()) {
      references
          .reference(entry, columns)
          .filter(reference -> columns.areWhole())
          .map(reference -> outrigger(dimension, entry, reference, columns))
          .ifPresent(outriggers::add);
    }
    return List.copyOf(outriggers);
  }

  /** Gives each value that the reference reads a column, since only columns have a history. */
  private Outrigger outrigger(Entry dimension, Entry entry, Reference read, Columns columns) {
    List<Column> added = new ArrayList<>();
    Reference reference;
    if (read instanceof Reference.ToMember role) {
      List<Origin> by = new ArrayList<>();
      for (Column part : role.match()) {
        Origin origin = role.by().get(by.size());
        Optional<Column> declared = declaredFor(origin, columns);
        declared.ifPresent(column -> requireFit(column, part.from(origin), entry.get("by")));
        by.add(
            origin instanceof Origin.Constant
                ? origin
                : new Origin.Declared(
                    declared.orElseGet(() -> add(entry, part.name(), part.type(), origin, added))));
      }
      reference =
          new Reference.ToMember(
              role.name(),
              role.was(),
              role.dimension(),
              List.copyOf(by),
              role.match(),
              role.missing());
    } else {
      Origin day = ((Reference.ToDay) read).by();
      Column column =
          declaredFor(day, columns)
              .orElseGet(() -> add(entry, "date", ColumnType.DATE, day, added));
      reference =
          new Reference.ToDay(
              read.name(),
              read.was(),
              columns.requireTime(new Origin.Declared(column), entry.line()));
    }
    Outrigger outrigger =
        new Outrigger(
            reference,
            List.copyOf(added),
            entry.get("version").choiceOr(Outrigger.Version.AT_THE_TIME));
    check(dimension, entry, outrigger);
    return outrigger;
  }

  private static Optional<Column> declaredFor(Origin origin, Columns columns) {
    if (!(origin instanceof Origin.Source source)) {
      return origin instanceof Origin.Declared declared
          ? Optional.of(declared.column())
          : Optional.empty();
    }
    String name = source.names().get(0);
    return Column.find(columns.all(), name)
        .or(() ->
            columns.all().stream()
                .filter(column ->
                    column.origin() instanceof Origin.Source other
                        && other.names().stream().anyMatch(name::equalsIgnoreCase))
                .findFirst());
  }

  private static Column add(
      Entry reference, String part, ColumnType type, Origin origin, List<Column> added) {
    Column column =
        new Column(
            reference.name() + "_" + part,
            type,
            origin,
            Scd.of(reference.get("scd").text().map(Integer::parseInt).orElse(1)),
            reference.get("was").texts().stream().map(old -> old + "_" + part).toList());
    added.add(column);
    return column;
  }

  private void check(Entry dimension, Entry entry, Outrigger outrigger) {
    if (outrigger.added().isEmpty()) {
      tables.refuse(entry.get("scd"), "a 'by' that is not declared under 'columns'");
    } else if (dimension.get("sources").isWritten()) {
      problems.add(
          entry.get("by").line(),
          "'by' names a column that '" + dimension.name() + "' does not declare",
          "declare it under 'columns', so that each source can say where it has it");
    }
    requireOneInput(dimension, entry.get("by"), outrigger.columns());
    if (!(outrigger.reference() instanceof Reference.ToMember role)) {
      tables.refuse(entry.get("version"), "a declared dimension");
    } else if (outrigger.startsVersions()
        && role.dimension().tracking() == Dimension.Tracking.AFTER_FIRST_FACT) {
      problems.add(
          entry.line(),
          role.dimension().name()
              + " starts versions after its own first fact, so it lacks those that this needs",
          "add version: current here, or remove its 'track'");
    }
  }

  /** Every input has the key's columns, and each other column is in one. */
  private void requireOneInput(Entry dimension, Entry list, List<Column> columns) {
    if (columns.stream()
            .map(Column::name)
            .filter(name -> !dimension.get("key").texts().contains(name))
            .map(name -> dimension.get("columns").get(name).get("input").text())
            .distinct()
            .count()
        > 1) {
      problems.add(
          list.line(),
          "the columns in '" + list.name() + "' come from different inputs",
          "take them all from one");
    }
  }

  /** A column finds its member only if it is read as that member's key is. */
  private void requireFit(Column column, Column part, Entry list) {
    if (!column.type().equals(part.type())) {
      problems.add(
          list.line(),
          "'"
              + column.name()
              + "' is "
              + column.type()
              + ", but the key '"
              + part.name()
              + "' is "
              + part.type(),
          "give both the same type");
    } else if (column.origin() instanceof Origin.Source
        && !column.origin().cleansing().rewritesText()
        && part.origin().cleansing().rewritesText()) {
      problems.add(
          list.line(),
          "the key '" + part.name() + "' is cleansed, and '" + column.name() + "' is not",
          "give it the same 'cleanse' and 'map': "
              + String.join(", ", part.origin().cleansing().names()));
    }
  }

  List<Hierarchy> hierarchies(Entry dimension, Columns columns, List<Column> key) {
    List<Hierarchy> hierarchies = new ArrayList<>();
    for (Entry entry : dimension.get("hierarchies").children()) {
      Names.requirePlain(entry, "hierarchy", problems);
      if (!hierarchyNames.add(entry.name())) {
        problems.add(
            entry.line(),
            "another hierarchy is called '" + entry.name() + "'",
            "rename one of them");
        continue;
      }
      String table = tables.tableName(entry, "bridge_");
      List<Column> parent = columns.findAll(entry.get("parent"));
      if (key.isEmpty()
          || !tables.fitsKey(entry.get("parent"), key)
          || parent.size() < key.size()) {
        continue;
      }
      IntStream.range(0, key.size())
          .forEach(i -> requireFit(parent.get(i), key.get(i), entry.get("parent")));
      requireOneInput(dimension, entry.get("parent"), parent);
      if (key.containsAll(parent)) {
        problems.add(
            entry.get("parent").line(),
            "'parent' names the member's own key",
            "name the column that holds its parent's key");
      }
      hierarchies.add(
          new Hierarchy(
              entry.name(),
              table,
              parent,
              entry.get("missing").choiceOr(Reference.Missing.INFER),
              entry.get("cycles").choiceOr(Hierarchy.Cycles.STOP),
              entry.get("max_rows").text().map(Long::parseLong).orElse(MAX_ROWS)));
    }
    return List.copyOf(hierarchies);
  }
}
