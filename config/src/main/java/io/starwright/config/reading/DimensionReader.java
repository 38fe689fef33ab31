package io.starwright.config.reading;

import io.starwright.config.model.Aliases;
import io.starwright.config.model.CalendarColumn;
import io.starwright.config.model.Column;
import io.starwright.config.model.Dimension;
import io.starwright.config.model.DimensionInput;
import io.starwright.config.model.DuplicateRules;
import io.starwright.config.model.Hierarchy;
import io.starwright.config.model.MatchRule;
import io.starwright.config.model.Origin;
import io.starwright.config.model.Outrigger;
import io.starwright.config.model.Scd;
import io.starwright.config.model.Survival;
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
  private final SystemsReader systems;
  private final RelationsReader relations;
  private final Problems problems;

  DimensionReader(TableReader tables, Problems problems) {
    this.tables = tables;
    this.systems = new SystemsReader(tables, problems);
    this.relations = new RelationsReader(tables, problems);
    this.problems = problems;
  }

  Optional<Dimension> read(Entry entry, Catalog<Dimension> others) {
    String table = tables.tableName(entry, "dim_");
    if (entry.name().equals(CalendarColumn.DIMENSION) && entry.get("table").isWritten()) {
      problems.add(entry.line(), "the date dimension is built in", "give this one another name");
    }
    Columns columns = tables.columns(entry);
    boolean hasSystems = entry.get("sources").isWritten();
    List<Column> key = hasSystems ? SystemsReader.KEY : key(entry, columns);
    List<Outrigger> outriggers = relations.outriggers(entry, columns, others);
    List<Hierarchy> hierarchies = relations.hierarchies(entry, columns, key);
    List<Column> own =
        Stream.concat(
                columns.all().stream(), outriggers.stream().flatMap(one -> one.added().stream()))
            .toList();
    List<DimensionInput> inputs =
        hasSystems ? systems.read(entry, columns) : inputs(entry, columns, own, key);
    if (!entry.get("deletes").isWritten() && !hasSystems) {
      tables.refuse(entry.get("max_deletes"), "deletes: track");
    }
    MatchReader matching = new MatchReader(problems);
    List<MatchRule> rules =
        matching.rules(
            entry.get("match"), Scope.ofColumns(columns.all(), columns.areWhole(), problems));
    List<Column> picked =
        own.stream()
            .filter(
                column -> !key.contains(column) && !(column.origin() instanceof Origin.Computed))
            .toList();
    List<Survival> survival =
        matching.survival(
            entry.get("survive"),
            Scope.ofColumns(picked, columns.areWhole(), problems),
            entry.get("sources").children().stream().map(Entry::name).toList());
    if ((entry.get("match").isWritten()
            || entry.get("duplicates").get("alternate_keys").isWritten())
        && !hasSystems) {
      Stream.of("inputs", "until")
          .forEach(setting ->
              tables.refuse(entry.get(setting), "a dimension with no 'match' or 'alternate_keys'"));
    } else if (!hasSystems) {
      tables.refuse(entry.get("survive"), "'match' or 'sources'");
    }
    if (key.isEmpty()
        || key.size() < entry.get("key").children().size()
        || !columns.areWhole()
        || outriggers.size() < entry.get("references").children().size()
        || inputs.isEmpty()
        || inputs.size() < entry.get("sources").children().size()
        || !inputs.get(0).isMain()) {
      return Optional.empty();
    }
    DuplicateRules duplicates = inputs.get(0).rules().duplicates();
    List<Column> all = hasSystems ? SystemsReader.around(columns.all()) : own;
    Dimension dimension =
        new Dimension(
            entry.name(),
            table,
            entry.get("was").texts(),
            key,
            all,
            inputs,
            Stream.concat(MatchReader.rulesOf(duplicates).stream(), rules.stream()).toList(),
            MatchReader.withPicks(survival, duplicates, picked),
            tables.rules().deleteLimit(entry),
            entry.get("track").choiceOr(Dimension.Tracking.ALWAYS),
            entry.get("key_ignores").children().stream()
                .flatMap(word -> word.choice(Dimension.KeyDifference.class).stream())
                .collect(Collectors.toUnmodifiableSet()),
            entry.get("members").children().stream()
                .map(member -> member(member, all, key))
                .toList(),
            aliases(entry, key),
            entry.get("grace").duration().orElse(Duration.ZERO),
            Names.indexes(entry),
            outriggers,
            hierarchies);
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

  private List<DimensionInput> inputs(
      Entry entry, Columns columns, List<Column> all, List<Column> key) {
    List<String> names = entry.get("inputs").children().stream().map(Entry::name).toList();
    Map<String, List<Column>> supplied = new HashMap<>();
    for (Column column : all) {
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
    tables
        .observations(
            DimensionInput.MAIN,
            entry,
            columns,
            supplied.getOrDefault(DimensionInput.MAIN, List.of()),
            null)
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
        tables.observations(further.name(), further, columns, read, null).ifPresent(inputs::add);
      }
    }
    return List.copyOf(inputs);
  }

  private List<Column> keyAsIn(Entry names, List<Column> key) {
    if (!tables.fitsKey(names, key)) {
      return key;
    }
    return IntStream.range(0, key.size())
        .mapToObj(i ->
            new Column(
                key.get(i).name(),
                key.get(i).type(),
                asKeyPart(names.texts().get(i), key.get(i)),
                key.get(i).scd(),
                key.get(i).was()))
        .toList();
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
              .map(input ->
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
