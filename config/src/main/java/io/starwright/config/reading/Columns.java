package io.starwright.config.reading;

import io.starwright.config.model.Column;
import io.starwright.config.model.ColumnType;
import io.starwright.config.model.DecimalMark;
import io.starwright.config.model.Lookup;
import io.starwright.config.model.Origin;
import io.starwright.config.model.Scd;
import io.starwright.config.model.TimeFormat;
import io.starwright.config.syntax.Entry;
import io.starwright.config.syntax.Problems;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The declared columns of one table, and the settings that name them. */
final class Columns {

  private static final List<String> TYPES =
      List.of("text", "integer", "decimal(18,2)", "double", "boolean", "date", "timestamp");

  private final Entry section;
  private final Catalog<Lookup> lookups;
  private final CleansingReader cleansing;
  private final Problems problems;
  private final List<Column> columns = new ArrayList<>();

  Columns(Entry section, Catalog<Lookup> lookups, CleansingReader cleansing, Problems problems) {
    this.cleansing = cleansing;
    this.lookups = lookups;
    this.section = section;
    this.problems = problems;
    for (Entry entry : section.children()) {
      if (entry.name().isBlank()
          || entry.name().startsWith("_")
          || entry.name().equalsIgnoreCase("rowid")) {
        problems.add(
            entry.line(),
            "the column name '" + entry.name() + "' is reserved",
            "choose another name, which does not start with _; 'from' can still name the source"
                + " column");
      }
      type(entry.get("type")).ifPresent(type -> columns.add(column(entry, type)));
    }
  }

  List<Column> all() {
    return List.copyOf(columns);
  }

  /** Whether every column could be read. If not, the mistake has been reported. */
  boolean areWhole() {
    return columns.size() == section.children().size();
  }

  private Optional<ColumnType> type(Entry entry) {
    Optional<ColumnType> type = entry.text().flatMap(ColumnType::parse);
    // A type cut at its comma has been reported by the YAML reader.
    entry
        .text()
        .filter(word -> type.isEmpty() && !word.matches("(?i)decimal\\(\\d+"))
        .ifPresent(word -> {
          if (word.matches("(?i)(decimal|numeric).*")) {
            problems.add(
                entry.line(),
                "'" + word + "' is not a valid type",
                "write decimal(p,s), with up to 38 digits p, of which s follow the point");
          } else {
            problems.unknown(entry.line(), "type", word, TYPES);
          }
        });
    return type;
  }

  private Column column(Entry entry, ColumnType type) {
    Entry sql = entry.get("sql");
    for (String setting : List.of("from", "format", "decimal", "lookup")) {
      if (sql.isWritten() && entry.get(setting).isWritten()) {
        problems.add(
            entry.get(setting).line(),
            "'" + entry.name() + "' is computed, so '" + setting + "' has no effect",
            "remove 'sql' or '" + setting + "'");
      }
    }
    for (String setting : List.of("cleanse", "map", "default")) {
      if (entry.get(setting).isWritten() && (sql.isWritten() || entry.get("lookup").isWritten())) {
        problems.add(
            entry.get(setting).line(),
            "'" + setting + "' is for a column that is read from the source",
            "remove it, and do the same in the 'sql' of a column");
      }
    }
    if (entry.get("format").isWritten() && !type.isTime()) {
      problems.add(
          entry.get("format").line(),
          "'format' is for dates and timestamps",
          "remove it; for numbers, write decimal: point or decimal: comma");
    }
    if (entry.get("decimal").isWritten() && !type.isNumber()) {
      problems.add(entry.get("decimal").line(), "'decimal' is for numbers", "remove it");
    }
    List<String> from = entry.get("from").texts();
    Origin origin =
        sql.snippet()
            .<Origin>map(Origin.Computed::new)
            .or(() -> lookedUp(entry))
            .orElseGet(() ->
                new Origin.Source(
                    from.isEmpty() ? List.of(entry.name()) : from,
                    Sources.format(entry.get("format"), problems),
                    entry.get("decimal").choice(DecimalMark.class).orElse(null),
                    cleansing.read(entry, type)));
    Scd scd =
        entry
            .get("scd")
            .text()
            .map(number -> Scd.of(Integer.parseInt(number)))
            .orElse(Scd.OVERWRITTEN);
    return new Column(entry.name(), type, origin, scd, entry.get("was").texts());
  }

  private Optional<Origin> lookedUp(Entry column) {
    Entry name = column.get("lookup");
    for (String setting : name.isWritten() ? List.of("format", "decimal") : List.of("by")) {
      if (column.get(setting).isWritten()) {
        problems.add(
            column.get(setting).line(),
            "'"
                + setting
                + "' is "
                + (name.isWritten() ? "not" : "only")
                + " for a column with a 'lookup'",
            "remove it");
      }
    }
    return name.text()
        .flatMap(text -> lookups.find(text, name.line()))
        .map(lookup -> {
          List<String> by = column.get("by").isWritten() ? column.get("by").texts() : lookup.key();
          if (by.size() != lookup.key().size() || column.get("from").texts().size() > 1) {
            problems.add(
                name.line(),
                "'" + column.name() + "' does not fit the lookup '" + lookup.name() + "'",
                "name at most one column under 'from', and under 'by' one for each of: "
                    + String.join(", ", lookup.key()));
          }
          return new Origin.LookedUp(
              lookup,
              by,
              column.get("from").texts().stream().findFirst().orElse(column.name()),
              name.line());
        });
  }

  Optional<Column> find(Entry name) {
    name.text()
        .filter(text -> !section.get(text).isWritten() && !section.isMalformed())
        .ifPresent(text ->
            problems.unknown(
                name.line(),
                "column",
                text,
                section.children().stream().map(Entry::name).toList()));
    return name.text().flatMap(text -> Column.find(columns, text));
  }

  /** The declared columns that a list such as {@code key} names. */
  List<Column> findAll(Entry list) {
    requireDistinct(list);
    return list.children().stream().flatMap(name -> find(name).stream()).distinct().toList();
  }

  void requireDistinct(Entry list) {
    if (new HashSet<>(list.texts()).size() < list.texts().size()) {
      problems.add(list.line(), "'" + list.name() + "' names a column twice", "remove one of them");
    }
  }

  /**
   * The origin of a value that {@code by} or {@code changed_at} names. It is a source column, read
   * the way a declared column reads it. A declared column's name also works, since users expect it
   * to.
   */
  Origin origin(List<String> names, @Nullable TimeFormat format) {
    Optional<Column> declared = Column.find(columns, names.get(0));
    if (declared.isPresent() && !(declared.get().origin() instanceof Origin.Source)) {
      return new Origin.Declared(declared.get());
    }
    for (Column column : Stream.concat(declared.stream(), columns.stream()).toList()) {
      if (column.origin() instanceof Origin.Source source
          && (column.name().equals(names.get(0))
              || source.names().stream().anyMatch(names.get(0)::equalsIgnoreCase))) {
        return new Origin.Source(
            Stream.concat(names.stream(), source.names().stream()).distinct().toList(),
            format != null ? format : source.format(),
            source.decimal(),
            source.cleansing());
      }
    }
    return new Origin.Source(names, format, null);
  }

  /** The origin that a setting such as {@code changed_at} names, if it is set. */
  @Nullable Origin time(Entry setting) {
    List<String> names = setting.get("from").texts();
    return names.isEmpty()
        ? null
        : requireTime(
            origin(names, Sources.format(setting.get("format"), problems)), setting.line());
  }

  Origin requireTime(Origin origin, int line) {
    if (origin instanceof Origin.Declared declared && !declared.column().type().isTime()) {
      problems.add(
          line,
          "'" + declared.column().name() + "' is not a date or timestamp",
          "name a column that holds a time");
    }
    return origin;
  }
}
