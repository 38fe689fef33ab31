package io.starwright.warehouse.input;

import static io.starwright.warehouse.sql.Sql.concat;

import io.starwright.config.model.Attribute;
import io.starwright.config.model.Bridge;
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
import io.starwright.config.model.SourceTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Works out from a model what feeds each of its tables. */
public final class Feeds {
  private Feeds() {}

  /** Every feed of a project: those of its dimensions, facts and controls. */
  public static List<Feed> allOf(Project project) {
    List<Feed> feeds = new ArrayList<>();
    for (Dimension dimension : project.dimensions()) {
      dimension.inputs().forEach(input -> feeds.add(of(project, dimension, input)));
      aliasesOf(dimension).ifPresent(feeds::add);
    }
    project.facts().forEach(fact -> feeds.add(of(fact)));
    project.bridges().forEach(bridge -> feeds.add(of(bridge)));
    project.controls().forEach(control -> feeds.add(of(control)));
    return feeds;
  }

  public static Feed of(Project project, Dimension dimension, DimensionInput input) {
    List<Field> fields =
        new ArrayList<>(
            input.columns().stream()
                .map(column ->
                    dimension.isCalendarDay(column)
                        ? Field.of(column).meaning(Field.Meaning.CALENDAR_DAY)
                        : Field.of(column))
                .toList());
    changedAt(input.changedAt(), input.input()).ifPresent(fields::add);
    if (input.until() != null) {
      fields.add(new Field(Field.UNTIL, ColumnType.TIMESTAMP, input.until(), Field.Meaning.END));
    }
    boolean whole =
        input.input() instanceof Input.Query
            || input.history() == DimensionInput.History.COMPLETE
            || (input.tracksDeletes() && !input.input().hasFileTimes());
    boolean shared =
        input.input() instanceof Input.From from
            && project.factsAndPairs().stream()
                .anyMatch(fact -> fact.input().tables().contains(from.table()));
    return new Feed(
        dimension.table(),
        input.name(),
        input.input(),
        withParts(fields),
        dimension.key().stream().map(Column::name).toList(),
        dimension.ignored(),
        input.rules(),
        whole ? Feed.Reading.WHOLE : Feed.Reading.CHANGED,
        Fact.Resent.FAIL,
        shared,
        input.tracksDeletes() && !whole);
  }

  /**
   * The feed of a dimension's alias table, with the fields {@code _old1...} and {@code _new1...}.
   */
  public static Optional<Feed> aliasesOf(Dimension dimension) {
    return Optional.ofNullable(dimension.aliases().lookup())
        .map(lookup -> {
          List<Field> old = keyFields("_old", dimension.key(), lookup.key());
          return new Feed(
              dimension.table(),
              Feed.ALIASES,
              lookup.input(),
              concat(old, keyFields("_new", dimension.key(), lookup.member())),
              old.stream().map(Field::name).toList(),
              dimension.ignored(),
              lookup.rules(),
              Feed.Reading.WHOLE,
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
            .map(column ->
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
        Feed.Reading.CHANGED,
        Fact.Resent.FAIL,
        false,
        false);
  }

  public static Feed of(Bridge bridge) {
    Feed pairs = of(bridge.pairs());
    return bridge.times() != Bridge.Times.THROUGH_END
        ? pairs
        : pairs.reading(
            pairs.input(),
            pairs.fields().stream()
                .map(field ->
                    field.name().equals(Bridge.END) ? field.meaning(Field.Meaning.END) : field)
                .toList());
  }

  public static Feed of(Fact fact) {
    List<Field> fields =
        new ArrayList<>(fact.rowColumns().stream().map(column -> Field.of(fact, column)).toList());
    fact.sourceReferences().forEach(reference -> fields.addAll(fieldsOf(fact, reference)));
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
    Feed.Reading reading =
        fact.mode() == Fact.Mode.APPEND
            ? Feed.Reading.APPENDED
            : fact.mode() == Fact.Mode.REPLACE || fact.input() instanceof Input.Query
                ? Feed.Reading.WHOLE
                : Feed.Reading.CHANGED;
    return new Feed(
        fact.table(),
        DimensionInput.MAIN,
        fact.input(),
        withParts(fields),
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
          group.isOfCalendar() && group.type().isTime()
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
        Feed.CONTROL + control.name(),
        against.input(),
        List.copyOf(fields),
        List.of(),
        Set.of(),
        against.rules(),
        against.input() instanceof Input.Query ? Feed.Reading.WHOLE : Feed.Reading.CHANGED,
        Fact.Resent.FAIL,
        false,
        false);
  }

  /** The fields that hold a reference's natural key. */
  public static List<Field> fieldsOf(Fact fact, Reference reference) {
    List<Column> parts = Fact.partsOf(reference);
    if (reference instanceof Reference.ToMember) {
      return parts.stream().map(Field::of).toList();
    }
    Origin by = parts.get(0).origin();
    boolean declaredAsDate =
        by instanceof Origin.Source source
            && fact.declaredColumns().stream()
                .anyMatch(column ->
                    column.type().equals(ColumnType.DATE)
                        && column.origin() instanceof Origin.Source other
                        && source.names().containsAll(other.names()));
    return List.of(
        new Field(
            parts.get(0).name(),
            ColumnType.DATE,
            by,
            declaredAsDate ? Field.Meaning.AS_WRITTEN : Field.Meaning.CALENDAR_DAY));
  }

  private static List<Field> withParts(List<Field> fields) {
    return concat(fields, fields.stream().flatMap(field -> field.parts().stream()).toList());
  }

  private static List<Field> keyFields(String prefix, List<Column> key, List<Origin> origins) {
    return IntStream.range(0, key.size())
        .mapToObj(i ->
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
        .map(time ->
            new Field(Field.CHANGED_AT, ColumnType.TIMESTAMP, time, Field.Meaning.AS_WRITTEN));
  }
}
