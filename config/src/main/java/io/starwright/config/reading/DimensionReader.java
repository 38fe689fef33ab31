package io.starwright.config.reading;

import io.starwright.config.model.Aliases;
import io.starwright.config.model.CalendarColumn;
import io.starwright.config.model.Column;
import io.starwright.config.model.Dimension;
import io.starwright.config.model.DimensionInput;
import io.starwright.config.model.Origin;
import io.starwright.config.model.RowRules;
import io.starwright.config.model.Scd;
import io.starwright.config.syntax.Entry;
import io.starwright.config.syntax.Problems;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads one entry of {@code dimensions}. */
final class DimensionReader {

  private final TableReader tables;
  private final Problems problems;

  DimensionReader(TableReader tables, Problems problems) {
    this.tables = tables;
    this.problems = problems;
  }

  Optional<Dimension> read(Entry entry) {
    String table = tables.tableName(entry, "dim_");
    if (entry.name().equals(CalendarColumn.DIMENSION) && entry.get("table").isWritten()) {
      problems.add(entry.line(), "the date dimension is built in", "give this one another name");
    }
    Columns columns = tables.columns(entry);
    List<Column> key = key(entry, columns);
    List<DimensionInput> inputs = inputs(entry, columns, key);
    Dimension.Deletes deletes = entry.get("deletes").choiceOr(Dimension.Deletes.IGNORE);
    if (!entry.get("deletes").isWritten()) {
      tables.refuse(entry.get("max_deletes"), "deletes: track");
    }
    if (key.isEmpty()
        || key.size() < entry.get("key").children().size()
        || !columns.areWhole()
        || inputs.isEmpty()
        || !inputs.get(0).isMain()) {
      return Optional.empty();
    }
    if (deletes == Dimension.Deletes.TRACK
        && inputs.get(0).input().hasFileTimes()
        && inputs.get(0).changedAt() != null) {
      problems.add(
          entry.get("changed_at").line(),
          "dated snapshots with deletes: track take every time from the file's name",
          "remove 'changed_at'");
    }
    Dimension dimension =
        new Dimension(
            entry.name(),
            table,
            entry.get("was").texts(),
            key,
            columns.all(),
            inputs,
            deletes,
            tables.rules().deleteLimit(entry),
            entry.get("track").choiceOr(Dimension.Tracking.ALWAYS),
            entry.get("key_ignores").children().stream()
                .flatMap(word -> word.choice(Dimension.KeyDifference.class).stream())
                .collect(Collectors.toUnmodifiableSet()),
            entry.get("members").children().stream()
                .map(member -> member(member, columns.all(), key))
                .toList(),
            aliases(entry, key),
            entry.get("grace").duration().orElse(Duration.ZERO),
            Names.indexes(entry));
    Names.requireIndexedColumns(entry, dimension.tableColumns(), problems);
    Names.requireDistinctColumns(dimension.tableColumns(), entry.get("columns"), problems);
    if (!dimension.isVersioned()) {
      tables.refuse(entry.get("track"), "an scd 2 column");
    }
    if (dimension.members().stream()
            .map(member -> key.stream().map(part -> member.get(part.name())).toList())
            .distinct()
            .count()
        < dimension.members().size()) {
      problems.add(
          entry.get("members").line(), "two members have the same key", "remove one of them");
    }
    return Optional.of(dimension);
  }

  private List<Column> key(Entry entry, Columns columns) {
    if (entry.get("key").isWritten() && entry.get("key").children().isEmpty()) {
      problems.add(
          entry.get("key").line(), "the key is empty", "list the columns that identify a member");
    }
    List<Column> key = columns.findAll(entry.get("key"));
    for (Column part : key) {
      Entry declaration = entry.get("columns").get(part.name());
      if (part.scd() == Scd.VERSIONED || part.scd() == Scd.WITH_PREVIOUS) {
        problems.add(
            declaration.line(),
            "the key column '" + part.name() + "' cannot change, so it has no history",
            "remove 'scd'");
      }
      tables.refuse(declaration.get("input"), "a column outside the key");
    }
    return key;
  }

  private List<DimensionInput> inputs(Entry entry, Columns columns, List<Column> key) {
    List<String> names = entry.get("inputs").children().stream().map(Entry::name).toList();
    Map<String, List<Column>> supplied = new HashMap<>();
    for (Column column : columns.all()) {
      Entry input = entry.get("columns").get(column.name()).get("input");
      input
          .text()
          .filter(name -> !names.contains(name))
          .ifPresent(name -> problems.unknown(input.line(), "input", name, names));
      supplied
          .computeIfAbsent(input.text().orElse(DimensionInput.MAIN), name -> new ArrayList<>())
          .add(column);
    }
    List<DimensionInput> inputs = new ArrayList<>();
    input(
            DimensionInput.MAIN,
            entry,
            columns,
            supplied.getOrDefault(DimensionInput.MAIN, List.of()))
        .ifPresent(inputs::add);
    Names.requireDistinct(entry.get("inputs").children(), problems);
    for (Entry further : entry.get("inputs").children()) {
      Names.requirePlain(further, "dimension input", problems);
      List<Column> own = supplied.getOrDefault(further.name(), List.of());
      if (further.name().matches("(?i)main|aliases")) {
        problems.add(
            further.line(),
            "the input name '" + further.name() + "' is reserved",
            "choose another name");
      } else if (own.isEmpty()) {
        problems.add(
            further.line(),
            "the input '" + further.name() + "' supplies no column",
            "add input: " + further.name() + " to a column");
      } else {
        List<Column> read =
            Stream.concat(keyAsIn(further.get("key"), key).stream(), own.stream()).toList();
        input(further.name(), further, columns, read).ifPresent(inputs::add);
      }
    }
    return List.copyOf(inputs);
  }

  private List<Column> keyAsIn(Entry names, List<Column> key) {
    if (!tables.fitsKey(names, key)) {
      return key;
    }
    return IntStream.range(0, key.size())
        .mapToObj(
            i ->
                new Column(
                    key.get(i).name(),
                    key.get(i).type(),
                    asKeyPart(names.texts().get(i), key.get(i)),
                    key.get(i).scd(),
                    key.get(i).was()))
        .toList();
  }

  private Optional<DimensionInput> input(
      String name, Entry entry, Columns columns, List<Column> supplied) {
    Origin changedAt = columns.time(entry.get("changed_at"));
    Origin until = columns.time(entry.get("until"));
    RowRules rules =
        tables.rules().read(entry, Scope.ofColumns(supplied, columns.areWhole(), problems));
    if (!name.equals(DimensionInput.MAIN)) {
      tables.refuse(entry.get("duplicates").get("alternate_keys"), "the dimension's own input");
    }
    DimensionInput.History history = entry.get("history").choiceOr(DimensionInput.History.PARTIAL);
    if (!entry.get("changed_at").isWritten()) {
      tables.refuse(entry.get("until"), "changed_at");
      if (history == DimensionInput.History.COMPLETE) {
        tables.refuse(entry.get("history"), "changed_at");
      }
    }
    return tables
        .input(entry)
        .map(
            input ->
                new DimensionInput(
                    name, input, List.copyOf(supplied), changedAt, until, history, rules));
  }

  private Map<String, String> member(Entry entry, List<Column> columns, List<Column> key) {
    Map<String, String> values = new TreeMap<>();
    for (Entry value : entry.children()) {
      Optional<Column> column = Column.find(columns, value.name());
      if (column.isEmpty()) {
        problems.unknown(
            value.line(), "column", value.name(), columns.stream().map(Column::name).toList());
      } else {
        value
            .text()
            .ifPresent(
                text -> values.put(value.name(), constant(text, column.get(), value.line())));
      }
    }
    for (Column part : key) {
      if (!entry.get(part.name()).isWritten()) {
        problems.add(
            entry.line(),
            "the member lacks its key column '" + part.name() + "'",
            "add " + part.name() + ": and a value");
      }
    }
    return Collections.unmodifiableMap(values);
  }

  private Aliases aliases(Entry dimension, List<Column> key) {
    Map<List<String>, Aliases.Pair> listed = new LinkedHashMap<>();
    for (Entry alias : dimension.get("aliases").children()) {
      if (tables.fitsKey(alias.get("key"), key) && tables.fitsKey(alias.get("member"), key)) {
        Aliases.Pair pair =
            new Aliases.Pair(constants(alias.get("key"), key), constants(alias.get("member"), key));
        if (listed.put(pair.key(), pair) != null) {
          problems.add(
              alias.line(),
              "the key " + String.join(", ", pair.key()) + " has two aliases",
              "remove one of them");
        }
      }
    }
    Entry table = dimension.get("alias_table");
    Aliases.@Nullable Lookup lookup = null;
    if (table.isWritten()
        && tables.fitsKey(table.get("key"), key)
        && tables.fitsKey(table.get("member"), key)) {
      lookup =
          tables
              .input(table)
              .map(
                  input ->
                      new Aliases.Lookup(
                          input,
                          asKey(table.get("key"), key),
                          asKey(table.get("member"), key),
                          tables.rules().read(table)))
              .orElse(null);
    }
    return new Aliases(List.copyOf(listed.values()), lookup);
  }

  private static List<Origin> asKey(Entry names, List<Column> key) {
    return IntStream.range(0, key.size())
        .mapToObj(i -> asKeyPart(names.texts().get(i), key.get(i)))
        .toList();
  }

  /** A key is cleansed alike wherever it is read, or it would not find its member. */
  private static Origin asKeyPart(String name, Column part) {
    return new Origin.Source(List.of(name), null, null, part.origin().cleansing());
  }

  private List<String> constants(Entry values, List<Column> key) {
    return IntStream.range(0, key.size())
        .mapToObj(i -> constant(values.texts().get(i), key.get(i), values.line()))
        .toList();
  }

  private String constant(String text, Column column, int line) {
    return Constants.of(text, column.name(), column.type(), line, problems);
  }
}
