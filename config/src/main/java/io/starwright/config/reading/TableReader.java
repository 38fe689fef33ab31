package io.starwright.config.reading;

import static java.util.stream.Collectors.joining;

import io.starwright.config.model.Attribute;
import io.starwright.config.model.Audit;
import io.starwright.config.model.CalendarColumn;
import io.starwright.config.model.Column;
import io.starwright.config.model.Delivery;
import io.starwright.config.model.Dimension;
import io.starwright.config.model.DimensionInput;
import io.starwright.config.model.Fact;
import io.starwright.config.model.Input;
import io.starwright.config.model.Lookup;
import io.starwright.config.model.Origin;
import io.starwright.config.model.RowRules;
import io.starwright.config.model.SourceSystem;
import io.starwright.config.syntax.Entry;
import io.starwright.config.syntax.Problems;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Reads the settings that dimensions, facts and aggregates share. */
final class TableReader {

  private final Sources sources;
  private final Catalog<Lookup> lookups;
  private final CleansingReader cleansing;
  private final RulesReader rules;
  private final Problems problems;
  private final Set<String> tableNames = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

  TableReader(
      Sources sources,
      Catalog<Lookup> lookups,
      CleansingReader cleansing,
      RulesReader rules,
      Problems problems) {
    this.cleansing = cleansing;
    this.rules = rules;
    this.lookups = lookups;
    this.sources = sources;
    this.problems = problems;
    tableNames.addAll(List.of(CalendarColumn.TABLE, Audit.TABLE));
    sources.tables().stream()
        .filter(table -> table.delivery().staging() == Delivery.Staging.PERSISTENT)
        .forEach(table -> tableNames.add(table.stagingTable()));
  }

  Columns columns(Entry section) {
    return new Columns(section.get("columns"), lookups, cleansing, problems);
  }

  CleansingReader cleansing() {
    return cleansing;
  }

  RulesReader rules() {
    return rules;
  }

  Optional<Input> input(Entry section) {
    return sources.input(section);
  }

  /** One input of a dimension, which supplies some of its columns. */
  Optional<DimensionInput> observations(
      String name,
      Entry entry,
      Columns columns,
      List<Column> supplied,
      @Nullable SourceSystem system) {
    Origin changedAt = columns.time(entry.get("changed_at"));
    Origin until = columns.time(entry.get("until"));
    RowRules asked = rules.read(entry, Scope.ofColumns(supplied, columns.areWhole(), problems));
    if (!name.equals(DimensionInput.MAIN)) {
      refuse(entry.get("duplicates").get("alternate_keys"), "the dimension's own input");
    }
    DimensionInput.History history = entry.get("history").choiceOr(DimensionInput.History.PARTIAL);
    Dimension.Deletes deletes = entry.get("deletes").choiceOr(Dimension.Deletes.IGNORE);
    if (!entry.get("changed_at").isWritten()) {
      refuse(entry.get("until"), "changed_at");
      if (history == DimensionInput.History.COMPLETE) {
        refuse(entry.get("history"), "changed_at");
      }
    }
    Optional<Input> input = input(entry);
    if (deletes == Dimension.Deletes.TRACK
        && changedAt != null
        && input.filter(Input::hasFileTimes).isPresent()) {
      problems.add(
          entry.get("changed_at").line(),
          "dated snapshots with deletes: track take every time from the file's name",
          "remove 'changed_at'");
    }
    return input.map(rows ->
        new DimensionInput(
            name, rows, List.copyOf(supplied), changedAt, until, history, deletes, asked, system));
  }

  /** Whether a table that has been read so far has a name. */
  boolean isTaken(String table) {
    return tableNames.contains(table);
  }

  String tableName(Entry section, String prefix) {
    String name = section.get("table").text().orElse(prefix + section.name());
    if (name.isBlank() || !tableNames.add(name)) {
      problems.add(
          section.get("table").line(),
          "the table name '" + name + "' is taken",
          name.equals(CalendarColumn.TABLE)
              ? "the date dimension is built in: refer to it with dimension: date"
              : name.equals(Audit.TABLE)
                  ? "the audit dimension is built in: choose another name"
                  : "choose another name");
    }
    return name;
  }

  /** The columns of a fact's star that a list such as {@code by} names. */
  List<Attribute> attributes(Entry paths, Fact fact) {
    List<Attribute> available = Attribute.allOf(fact);
    List<Attribute> found = new ArrayList<>();
    for (String path : paths.texts()) {
      available.stream()
          .filter(attribute -> attribute.path().equals(path))
          .findFirst()
          .ifPresentOrElse(
              found::add,
              () ->
                  problems.unknown(
                      paths.line(),
                      "column",
                      path,
                      available.stream().map(Attribute::path).toList()));
    }
    return List.copyOf(found);
  }

  /** Reports a setting that the rest of its section leaves without effect. */
  void refuse(Entry setting, String onlyWith) {
    if (setting.isWritten()) {
      problems.add(
          setting.line(),
          "'" + setting.name() + "' goes only with " + onlyWith,
          "remove it, or use " + onlyWith);
    }
  }

  /** Whether a list has one entry for each part of a key. */
  boolean fitsKey(Entry list, List<Column> key) {
    if (list.isWritten() && list.children().size() != key.size()) {
      problems.add(
          list.line(),
          "'"
              + list.name()
              + "' has "
              + list.children().size()
              + " parts, but the key has "
              + key.size(),
          "give one for each of: " + key.stream().map(Column::name).collect(joining(", ")));
    }
    return list.texts().size() == key.size();
  }
}
