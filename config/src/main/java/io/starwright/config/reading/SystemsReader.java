package io.starwright.config.reading;

import io.starwright.config.model.Cleansing;
import io.starwright.config.model.Column;
import io.starwright.config.model.ColumnType;
import io.starwright.config.model.DecimalMark;
import io.starwright.config.model.DimensionInput;
import io.starwright.config.model.Origin;
import io.starwright.config.model.Scd;
import io.starwright.config.model.SourceSystem;
import io.starwright.config.syntax.Entry;
import io.starwright.config.syntax.Problems;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads the {@code sources} of dimensions: the systems that each know its members in their own way.
 */
final class SystemsReader {

  /** What each source has for itself, and the dimension therefore cannot. */
  private static final List<String> NOT_BESIDE =
      List.of(
          "from",
          "sql",
          "key",
          "changed_at",
          "until",
          "history",
          "deletes",
          "duplicates",
          "max_unreadable",
          "screens",
          "inputs",
          "new_members");

  static final List<Column> KEY =
      List.of(
          own(SourceSystem.CODE_COLUMN, ColumnType.TEXT),
          own(SourceSystem.ID_COLUMN, ColumnType.TEXT));

  private static final List<Column> MARKS =
      List.of(
          own(SourceSystem.MASK_COLUMN, ColumnType.INTEGER),
          own(SourceSystem.CODES_COLUMN, ColumnType.TEXT));

  private final TableReader tables;
  private final Problems problems;
  private final Map<String, Long> ids = new HashMap<>();

  SystemsReader(TableReader tables, Problems problems) {
    this.tables = tables;
    this.problems = problems;
  }

  private static Column own(String name, ColumnType type) {
    return new Column(name, type, new Origin.Constant(null), Scd.OVERWRITTEN, List.of());
  }

  /** All columns of a dimension with several sources. */
  static List<Column> around(List<Column> declared) {
    return Stream.of(KEY, declared, MARKS).flatMap(List::stream).toList();
  }

  /** The inputs of those of a dimension's sources that could be read. */
  List<DimensionInput> read(Entry dimension, Columns columns) {
    NOT_BESIDE.stream()
        .map(dimension::get)
        .filter(Entry::isWritten)
        .forEach(setting ->
            problems.add(
                setting.line(),
                "'" + setting.name() + "' does not go with 'sources'",
                setting.name().matches("until|inputs|new_members")
                    ? "remove it"
                    : "give it to each source"));
    List<Entry> sources = dimension.get("sources").children();
    if (sources.isEmpty()) {
      problems.add(
          dimension.get("sources").line(),
          "'sources' is empty",
          "name a system, with its 'from' and 'key'");
    }
    Names.requireDistinct(sources, problems);
    return sources.stream().flatMap(source -> input(source, columns).stream()).toList();
  }

  private Optional<DimensionInput> input(Entry source, Columns columns) {
    Names.requirePlain(source, "source", problems);
    if (source.name().matches("(?i)main|aliases")) {
      problems.add(
          source.line(), "the name '" + source.name() + "' is reserved", "choose another name");
    }
    Entry mapping = source.get("columns");
    List<String> readable =
        columns.all().stream()
            .filter(column -> column.origin() instanceof Origin.Source)
            .map(Column::name)
            .toList();
    mapping.children().stream()
        .filter(mapped -> !readable.contains(mapped.name()) && columns.areWhole())
        .forEach(mapped ->
            problems.unknown(
                mapped.line(), "column that is read from a source", mapped.name(), readable));
    List<Column> supplied =
        Stream.of(
                List.of(
                    KEY.get(0).from(new Origin.Constant(source.name())),
                    KEY.get(1)
                        .from(
                            idOf(
                                source.get("key"),
                                tables.cleansing().read(source, ColumnType.TEXT)))),
                columns.all().stream().map(column -> mapped(column, mapping)).toList(),
                MARKS)
            .flatMap(List::stream)
            .toList();
    SourceSystem system = new SourceSystem(source.name(), id(source));
    return tables.observations(source.name(), source, columns, supplied, system);
  }

  /** Ids are text, whatever a system takes them for. The parts of one are joined. */
  private Origin idOf(Entry key, Cleansing cleansing) {
    if (key.isWritten() && key.children().isEmpty()) {
      problems.add(
          key.line(), "the key is empty", "list the source columns that identify a record");
    }
    return Origin.joining(
        key.texts().stream()
            .map(name -> new Origin.Source(List.of(name), null, null, cleansing))
            .toList());
  }

  private Column mapped(Column column, Entry mapping) {
    Entry own = mapping.get(column.name());
    if (!(column.origin() instanceof Origin.Source usual) || !mapping.isWritten()) {
      return column;
    }
    if (!own.isWritten()) {
      return column.from(new Origin.Constant(null));
    }
    boolean cleanses =
        Stream.of("cleanse", "map", "default").anyMatch(setting -> own.get(setting).isWritten());
    return column.from(
        new Origin.Source(
            own.get("from").texts().isEmpty() ? usual.names() : own.get("from").texts(),
            own.get("format").isWritten()
                ? Sources.format(own.get("format"), problems)
                : usual.format(),
            own.get("decimal")
                .choice(DecimalMark.class)
                .or(() -> Optional.ofNullable(usual.decimal()))
                .orElse(null),
            cleanses ? tables.cleansing().read(own, column.type()) : usual.cleansing()));
  }

  private @Nullable Long id(Entry source) {
    Entry setting = source.get("id");
    Long id = setting.text().map(Long::valueOf).orElse(null);
    if (id == null) {
      return null;
    }
    if (Long.bitCount(id) != 1) {
      problems.add(
          setting.line(), "the id " + id + " is no power of two", "write 1, 2, 4, 8 or so");
    } else if (!id.equals(ids.computeIfAbsent(source.name(), code -> id))
        || Collections.frequency(ids.values(), id) > 1) {
      problems.add(
          setting.line(),
          "the id " + id + " does not fit those that sources have above",
          "give each source one id in all dimensions, which no other has");
    }
    return id;
  }
}
