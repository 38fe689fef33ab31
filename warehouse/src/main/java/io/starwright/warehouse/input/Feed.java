package io.starwright.warehouse.input;

import static io.starwright.warehouse.sql.Sql.concat;
import static io.starwright.warehouse.sql.Sql.quote;

import io.starwright.config.model.Attribute;
import io.starwright.config.model.Column;
import io.starwright.config.model.ColumnType;
import io.starwright.config.model.Control;
import io.starwright.config.model.Dimension;
import io.starwright.config.model.DimensionInput;
import io.starwright.config.model.Fact;
import io.starwright.config.model.Input;
import io.starwright.config.model.Origin;
import io.starwright.config.model.Project;
import io.starwright.config.model.Reference;
import io.starwright.config.model.RowRules;
import io.starwright.config.model.Screen;
import io.starwright.config.model.SourceTable;
import io.starwright.config.model.SqlWords;
import io.starwright.warehouse.ledger.Checksums;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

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

  /** Every feed of a project: those of its dimensions, facts and controls. */
  public static List<Feed> allOf(Project project) {
    List<Feed> feeds = new ArrayList<>();
    for (Dimension dimension : project.dimensions()) {
      dimension.inputs().forEach(input -> feeds.add(of(project, dimension, input)));
      aliasesOf(dimension).ifPresent(feeds::add);
    }
    project.facts().forEach(fact -> feeds.add(of(fact)));
    project.controls().forEach(control -> feeds.add(of(control)));
    return feeds;
  }

  public static Feed of(Project project, Dimension dimension, DimensionInput input) {
    List<Field> fields = new ArrayList<>(input.columns().stream().map(Field::of).toList());
    changedAt(input.changedAt(), input.input()).ifPresent(fields::add);
    if (input.until() != null) {
      fields.add(new Field(Field.UNTIL, ColumnType.TIMESTAMP, input.until(), Field.Meaning.END));
    }
    boolean whole =
        input.input() instanceof Input.Query
            || input.history() == DimensionInput.History.COMPLETE
            || (input.isMain()
                && dimension.deletes() == Dimension.Deletes.TRACK
                && !input.input().hasFileTimes());
    boolean shared =
        input.input() instanceof Input.From from
            && project.facts().stream()
                .anyMatch(fact -> fact.input().tables().contains(from.table()));
    return new Feed(
        dimension.table(),
        input.name(),
        input.input(),
        List.copyOf(fields),
        dimension.key().stream().map(Column::name).toList(),
        dimension.ignored(),
        input.rules(),
        whole ? Reading.WHOLE : Reading.CHANGED,
        Fact.Resent.FAIL,
        shared,
        input.isMain() && dimension.deletes() == Dimension.Deletes.TRACK && !whole);
  }

  /**
   * The feed of a dimension's alias table, with the fields {@code _old1...} and {@code _new1...}.
   */
  public static Optional<Feed> aliasesOf(Dimension dimension) {
    return Optional.ofNullable(dimension.aliases().lookup())
        .map(
            lookup -> {
              List<Field> old = keyFields("_old", dimension.key(), lookup.key());
              return new Feed(
                  dimension.table(),
                  ALIASES,
                  lookup.input(),
                  concat(old, keyFields("_new", dimension.key(), lookup.member())),
                  old.stream().map(Field::name).toList(),
                  dimension.ignored(),
                  lookup.rules(),
                  Reading.WHOLE,
                  Fact.Resent.FAIL,
                  false,
                  false);
            });
  }

  /**
   * A dimension's columns as an operator gives them: under their own names, in no source's format,
   * and with the key as it is.
   */
  public static Feed ofAttributes(Dimension dimension) {
    List<Field> fields =
        dimension.columns().stream()
            .map(
                column ->
                    column.origin() instanceof Origin.Computed && !dimension.key().contains(column)
                        ? Field.of(column)
                        : Field.plain(column.name(), column.type()))
            .toList();
    DimensionInput main = dimension.mainInput();
    return new Feed(
        dimension.table(),
        main.name(),
        main.input(),
        fields,
        dimension.key().stream().map(Column::name).toList(),
        dimension.ignored(),
        main.rules(),
        Reading.CHANGED,
        Fact.Resent.FAIL,
        false,
        false);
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

  public static Feed of(Fact fact) {
    List<Field> fields = new ArrayList<>(fact.columns().stream().map(Field::of).toList());
    fact.references().forEach(reference -> fields.addAll(fieldsOf(fact, reference)));
    if (!fact.key().isEmpty() || fact.mode() == Fact.Mode.SLICES) {
      changedAt(fact.changedAt(), fact.input()).ifPresent(fields::add);
    }
    if (fact.deleteWhen() != null) {
      fields.add(
          new Field(
              Field.VOID,
              ColumnType.BOOLEAN,
              new Origin.Computed(fact.deleteWhen()),
              Field.Meaning.AS_WRITTEN));
    }
    Reading reading =
        fact.mode() == Fact.Mode.APPEND
            ? Reading.APPENDED
            : fact.mode() == Fact.Mode.REPLACE || fact.input() instanceof Input.Query
                ? Reading.WHOLE
                : Reading.CHANGED;
    return new Feed(
        fact.table(),
        DimensionInput.MAIN,
        fact.input(),
        List.copyOf(fields),
        fact.key().stream().map(Column::name).toList(),
        Set.of(),
        fact.rules(),
        reading,
        fact.resent(),
        false,
        fact.mode() == Fact.Mode.SLICES);
  }

  /**
   * The feed of a control's expected totals, with the fields {@code _by1...} and perhaps {@code
   * _total}.
   */
  public static Feed of(Control control) {
    Control.Against against = control.against();
    List<Field> fields = new ArrayList<>();
    for (Attribute group : control.by()) {
      Field.Meaning meaning =
          group.through() instanceof Reference.ToDay && group.type().isTime()
              ? Field.Meaning.CALENDAR_DAY
              : Field.Meaning.AS_WRITTEN;
      fields.add(
          new Field(
              "_by" + (fields.size() + 1), group.type(), against.by().get(fields.size()), meaning));
    }
    if (against.total() != null) {
      fields.add(
          new Field(
              "_total",
              new ColumnType(ColumnType.Kind.DECIMAL, 30, 10),
              against.total(),
              Field.Meaning.AS_WRITTEN));
    }
    return new Feed(
        control.fact().table(),
        CONTROL + control.name(),
        against.input(),
        List.copyOf(fields),
        List.of(),
        Set.of(),
        against.rules(),
        against.input() instanceof Input.Query ? Reading.WHOLE : Reading.CHANGED,
        Fact.Resent.FAIL,
        false,
        false);
  }

  /** The fields that hold a reference's natural key. */
  public static List<Field> fieldsOf(Fact fact, Reference reference) {
    String prefix = "_" + reference.name() + "_";
    if (reference instanceof Reference.ToMember role) {
      return keyFields(prefix, role.match(), role.by());
    }
    Origin by = ((Reference.ToDay) reference).by();
    boolean declaredAsDate =
        by instanceof Origin.Source source
            && fact.columns().stream()
                .anyMatch(
                    column ->
                        column.type().equals(ColumnType.DATE)
                            && column.origin() instanceof Origin.Source other
                            && source.names().containsAll(other.names()));
    return List.of(
        new Field(
            prefix + 1,
            ColumnType.DATE,
            by,
            declaredAsDate ? Field.Meaning.AS_WRITTEN : Field.Meaning.CALENDAR_DAY));
  }

  private static List<Field> keyFields(String prefix, List<Column> key, List<Origin> origins) {
    return IntStream.range(0, key.size())
        .mapToObj(
            i ->
                new Field(
                    prefix + (i + 1), key.get(i).type(), origins.get(i), Field.Meaning.AS_WRITTEN))
        .toList();
  }

  private static Optional<Field> changedAt(@Nullable Origin origin, Input input) {
    Origin fileTime =
        input.hasFileTimes()
            ? new Origin.Source(List.of(SourceTable.FILE_TIME_COLUMN), null, null)
            : null;
    return Optional.ofNullable(origin != null ? origin : fileTime)
        .map(
            time ->
                new Field(Field.CHANGED_AT, ColumnType.TIMESTAMP, time, Field.Meaning.AS_WRITTEN));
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
        .forEach(
            field ->
                texts.putIfAbsent(
                    field.label(),
                    field.type().equals(ColumnType.TIMESTAMP)
                        ? "cast(" + quote(field.name()) + " as varchar) || 'Z'"
                        : quote(field.name())));
    return texts;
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
        new ArrayList<>(List.of(key, new TreeSet<>(ignored), rules.duplicates(), reading));
    for (Field field : fields) {
      Object origin =
          field.origin() instanceof Origin.Computed computed
              ? computed.expression().sql()
              : field.origin() instanceof Origin.LookedUp asked
                  ? List.of(
                      asked.lookup().table().qualifiedName(),
                      asked.lookup().key(),
                      asked.by(),
                      asked.column())
                  : field.origin() instanceof Origin.Declared ? field.label() : field.origin();
      parts.add(
          List.of(
              field.name(),
              field.type(),
              origin,
              field.meaning() == Field.Meaning.CALENDAR_DAY ? projectZone : field.meaning()));
    }
    rules.screens().stream()
        .filter(screen -> screen.action() == Screen.Action.REJECT)
        .forEach(screen -> parts.add(screen.check().sql()));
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
