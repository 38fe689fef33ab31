package io.starwright.warehouse.input;

import io.starwright.config.model.Column;
import io.starwright.config.model.ColumnType;
import io.starwright.config.model.Fact;
import io.starwright.config.model.Origin;
import io.starwright.warehouse.sql.Sql;
import io.starwright.warehouse.sql.SqlColumn;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * One typed value of an incoming row. A name that starts with {@code _} is not a declared column.
 */
public record Field(String name, ColumnType type, Origin origin, Meaning meaning) {

  /** When a row changed, in a feed whose rows say so. */
  public static final String CHANGED_AT = "_changed_at";

  /** When a row's values stop being true. */
  public static final String UNTIL = "_until";

  /** Whether a row says that the fact with its key is to go. */
  public static final String VOID = "_void";

  /** How a value is taken, such as a time where a date and a timestamp can both occur. */
  public enum Meaning {
    AS_WRITTEN,
    /** A date stays as it is, and a timestamp gives its day in the project's zone. */
    CALENDAR_DAY,
    /** A date includes its whole day. */
    END,
    /** An expression gives it for single rows, and not again for the fact that they add up to. */
    MILESTONE
  }

  public static Field of(Column column) {
    return new Field(column.name(), column.type(), column.origin(), Meaning.AS_WRITTEN);
  }

  public static Field of(Fact fact, Column column) {
    return column.origin() instanceof Origin.Computed && fact.milestones().contains(column)
        ? new Field(column.name(), column.type(), column.origin(), Meaning.MILESTONE)
        : of(column);
  }

  /** A value that is read under its own name, in no particular format. */
  static Field plain(String name, ColumnType type) {
    return new Field(name, type, new Origin.Source(List.of(name), null, null), Meaning.AS_WRITTEN);
  }

  Field meaning(Meaning other) {
    return new Field(name, type, origin, other);
  }

  public SqlColumn column() {
    return SqlColumn.of(name, type);
  }

  public boolean isDeclared() {
    return !name.startsWith("_");
  }

  /** The name under which the user knows the value. */
  public String label() {
    if (isDeclared()) {
      return name;
    }
    if (name.equals(VOID)) {
      return "delete_when";
    }
    if (origin instanceof Origin.Declared declared) {
      return declared.column().name();
    }
    return origin instanceof Origin.Source source ? source.names().get(0) : owner();
  }

  /** The declared column or the reference that it is, or is a part of. */
  public String owner() {
    return name.replaceFirst("^_(.+)_\\d+$", "$1");
  }

  /** The SQL of the value that stands for null, if it has one. */
  public Optional<String> fallback() {
    return Optional.ofNullable(origin.cleansing().fallback())
        .map(text -> "cast(" + Sql.literal(text) + " as " + column().type() + ")");
  }

  /** True where it has a value from its source, as opposed to null or its default. */
  public String isGiven() {
    String value = Sql.quote(name);
    return "("
        + value
        + " is not null"
        + fallback().map(usual -> " and " + value + " <> " + usual).orElse("")
        + ")";
  }

  /** True where a row brings nothing for it. */
  public String isEmptyIn(String alias) {
    return origin instanceof Origin.Constant
        ? "true"
        : Sql.allOf(
            parts().isEmpty() ? List.of(this) : parts(),
            field -> alias + "." + Sql.quote(field.name()) + " is null");
  }

  /** The fields that it is joined from, if it is. */
  public List<Field> parts() {
    List<Origin.Source> parts = origin instanceof Origin.Joined joined ? joined.parts() : List.of();
    return IntStream.range(0, parts.size())
        .mapToObj(i ->
            new Field(
                (isDeclared() ? "_" : "") + name + "_" + (i + 1), type, parts.get(i), meaning))
        .toList();
  }

  /** The folded names of its source column, which outlast a change to its own name. */
  public List<String> sourceNames() {
    return source().names().stream().map(ColumnNames::fold).toList();
  }

  /**
   * The names under which its value may be kept apart from its row. One source column can be read
   * in several ways.
   */
  public List<String> valueKeys() {
    String way =
        String.join(
            " ",
            Sql.concat(
                List.of(type.isNumber() ? "number" : type.kind() + " " + meaning),
                origin.cleansing().names()));
    return sourceNames().stream()
        .map(column -> column + " " + way.toLowerCase(Locale.ROOT))
        .toList();
  }

  /** The source column of a field that is read rather than computed. */
  public Origin.Source source() {
    return (Origin.Source) origin;
  }
}
