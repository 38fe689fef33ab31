package io.starwright.warehouse.input;

import static io.starwright.warehouse.sql.Sql.concat;
import static io.starwright.warehouse.sql.Sql.quote;

import io.starwright.config.model.ColumnType;
import io.starwright.config.model.Dimension;
import io.starwright.config.model.Fact;
import io.starwright.config.model.Input;
import io.starwright.config.model.Lookup;
import io.starwright.config.model.Origin;
import io.starwright.config.model.Place;
import io.starwright.config.model.RowRules;
import io.starwright.config.model.Screen;
import io.starwright.config.model.ScreenRule;
import io.starwright.config.model.SourceTable;
import io.starwright.config.model.SqlWords;
import io.starwright.warehouse.ledger.Checksums;
import io.starwright.warehouse.sql.Sql;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One stream of rows into one table, and how it is read.
 *
 * @param name {@code main}, or the name of a dimension's further input
 * @param key the fields that identify a row or member
 * @param ignored differences that do not tell two keys apart
 * @param sharesRows whether a fact reads the same rows, so that some may say nothing of this table
 * @param hasCompleteFiles whether each file is all there is of a snapshot or of some slices
 */
public record Feed(
    String table,
    String name,
    Input input,
    List<Field> fields,
    List<String> key,
    Set<Dimension.KeyDifference> ignored,
    RowRules rules,
    Reading reading,
    Fact.Resent resent,
    boolean sharesRows,
    boolean hasCompleteFiles) {

  /** The name of the feed that reads a dimension's alias table. */
  public static final String ALIASES = "aliases";

  /** How the name of each feed starts that reads a control's totals. */
  public static final String CONTROL = "control ";

  /** Which of a table's files a load reads. */
  public enum Reading {
    /** Those that are new or have changed. */
    CHANGED,
    /** Those that are new or have grown. */
    APPENDED,
    /** All of them, whenever one has changed. */
    WHOLE
  }

  /** This feed, as if it took other fields from another input. */
  Feed reading(Input other, List<Field> values) {
    return new Feed(
        table,
        name,
        other,
        values,
        key,
        ignored,
        rules,
        reading,
        resent,
        sharesRows,
        hasCompleteFiles);
  }

  /** This feed over rows that already have all its fields but some. */
  public Feed workingOut(Predicate<Field> isLacking) {
    return reading(
        input,
        fields.stream()
            .map(field -> isLacking.test(field) ? field : Field.plain(field.name(), field.type()))
            .toList());
  }

  /**
   * Whether the same content is news on each new day: its rows take their day from the as-of, and
   * the source has no way to send them under a new name.
   */
  public boolean isReadDaily() {
    return dayOfAsOf().isPresent()
        && input.tables().stream()
            .allMatch(table ->
                table.place() instanceof Place.Database
                    || table.place() instanceof Place.Web
                    || !table.file().matches(".*[*?\\[{].*"));
  }

  /**
   * The field of the as-of's day, if each day's rows stay beside those of other days. The same row
   * on another day is then another row.
   */
  public Optional<Field> dayThatTellsRowsApart() {
    return dayOfAsOf().filter(day -> hasCompleteFiles || reading != Reading.WHOLE);
  }

  Optional<Field> dayOfAsOf() {
    return fields.stream().filter(field -> field.origin() instanceof Origin.AsOf).findFirst();
  }

  /** The fields that come straight from a source column. */
  public List<Field> sourceFields() {
    return fields.stream().filter(field -> field.origin() instanceof Origin.Source).toList();
  }

  /**
   * The column of each value that a row has from its source, by the name that the user knows it by.
   */
  public Map<String, String> recordedFields() {
    Map<String, String> values = new LinkedHashMap<>();
    sourceFields().forEach(field -> values.putIfAbsent(field.label(), quote(field.name())));
    return values;
  }

  /**
   * The expression of the text that a record has for each of those values. A time says that it is
   * in UTC.
   */
  public Map<String, String> recordedTexts() {
    Map<String, String> texts = new LinkedHashMap<>();
    sourceFields()
        .forEach(field ->
            texts.putIfAbsent(
                field.label(),
                field.type().equals(ColumnType.TIMESTAMP)
                    ? "cast(" + quote(field.name()) + " as varchar) || 'Z'"
                    : quote(field.name())));
    return texts;
  }

  /** The lookups that its columns come from. */
  public List<Lookup> lookups() {
    return fields.stream()
        .flatMap(field ->
            field.origin() instanceof Origin.LookedUp asked
                ? Stream.of(asked.lookup())
                : Stream.empty())
        .distinct()
        .toList();
  }

  public List<String> fieldNames() {
    return fields.stream().map(Field::name).toList();
  }

  public Field field(String fieldName) {
    return fields.stream()
        .filter(field -> field.name().equals(fieldName))
        .findFirst()
        .orElseThrow();
  }

  public boolean has(String fieldName) {
    return fieldNames().contains(fieldName);
  }

  /** The expressions of the key, in the form in which its spellings are equal. */
  public List<String> normalKey() {
    return key.stream().map(part -> normal(quote(part), field(part).type(), ignored)).toList();
  }

  /** One part of a key, in the form in which its spellings are equal. */
  public static String normal(String value, ColumnType type, Set<Dimension.KeyDifference> ignored) {
    String result = value;
    if (type.equals(ColumnType.TEXT) && ignored.contains(Dimension.KeyDifference.CASE)) {
      result = "lower(upper(" + result + "))";
    }
    if (type.equals(ColumnType.TEXT) && ignored.contains(Dimension.KeyDifference.LEADING_ZEROS)) {
      result = "ltrim(" + result + ", '0')";
    }
    return result;
  }

  /**
   * A dimension's key as the one text that all its spellings have. The quarantine and {@code
   * etl.forgotten} file it so.
   */
  public static String normalText(Dimension dimension, List<String> parts) {
    return Sql.asText(
        IntStream.range(0, parts.size())
            .mapToObj(i -> normal(parts.get(i), dimension.key().get(i).type(), dimension.ignored()))
            .toList());
  }

  /** True of a row that says that its fact is to go. */
  public String isVoid() {
    return has(Field.VOID) ? "coalesce(" + Field.VOID + ", false)" : "false";
  }

  /** Every word that may be the name of a source column which this feed reads. */
  public List<String> words() {
    List<String> read =
        sourceFields().stream().flatMap(field -> field.source().names().stream()).toList();
    return input instanceof Input.Query query
        ? concat(read, new SqlWords(query.query().sql()).all())
        : read;
  }

  /** Stands for what is read from a file. When it changes, files are read again. */
  public String signature(ZoneId projectZone) {
    List<Object> parts =
        new ArrayList<>(
            List.of(
                key,
                new TreeSet<>(ignored),
                rules.duplicates().substance(),
                rules.newMembers(),
                reading));
    for (Field field : fields) {
      Object origin =
          field.origin() instanceof Origin.Computed computed
              ? computed.expression().sql()
              : field.origin() instanceof Origin.LookedUp asked
                  ? List.of(
                      asked.lookup().table().qualifiedName(),
                      asked.lookup().key(),
                      asked.by(),
                      asked.lookup().isFuzzy()
                          ? asked.column() + " from " + asked.lookup().threshold()
                          : asked.column())
                  : field.origin() instanceof Origin.Source source
                      ? Arrays.asList(
                          source.names(),
                          source.format(),
                          source.decimal(),
                          source.cleansing().substance(input))
                      : field.origin() instanceof Origin.Constant ? field.origin() : field.label();
      parts.add(
          List.of(
              field.name(),
              field.type(),
              origin,
              field.meaning() == Field.Meaning.CALENDAR_DAY ? projectZone : field.meaning()));
    }
    rules.screens().stream()
        .filter(Screen::rejects)
        .forEach(screen ->
            parts.add(
                screen.rule() instanceof ScreenRule.Listed list
                    ? List.of(list.describe(), list.values())
                    : screen.rule().describe()));
    for (SourceTable table : input.tables()) {
      parts.add(
          Arrays.asList(
              table.encoding(),
              table.nulls(),
              table.timezone(),
              table.separator(),
              table.decimal(),
              table.fileTime()));
    }
    if (input instanceof Input.Query query) {
      parts.add(query.query().sql());
    }
    return Checksums.of(parts.toString());
  }
}
