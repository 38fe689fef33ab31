package io.starwright.warehouse.fact;

import static io.starwright.warehouse.sql.Sql.FIRST_MOMENT;
import static io.starwright.warehouse.sql.Sql.allOf;
import static io.starwright.warehouse.sql.Sql.concat;
import static io.starwright.warehouse.sql.Sql.names;
import static io.starwright.warehouse.sql.Sql.quote;
import static io.starwright.warehouse.sql.Sql.sql;

import io.starwright.config.model.Audit;
import io.starwright.config.model.Column;
import io.starwright.config.model.ColumnType;
import io.starwright.config.model.Fact;
import io.starwright.config.model.Origin;
import io.starwright.config.model.Reference;
import io.starwright.config.model.Snapshot;
import io.starwright.warehouse.change.Table;
import io.starwright.warehouse.dimension.Calendar;
import io.starwright.warehouse.dimension.SpecialMembers;
import io.starwright.warehouse.evolution.StoredRows;
import io.starwright.warehouse.input.Feed;
import io.starwright.warehouse.input.Feeds;
import io.starwright.warehouse.input.Field;
import io.starwright.warehouse.quality.Batch;
import io.starwright.warehouse.quality.Intake;
import io.starwright.warehouse.sql.Layout;
import io.starwright.warehouse.sql.Sql;
import io.starwright.warehouse.sql.SqlColumn;
import io.starwright.warehouse.sql.TableName;
import io.starwright.warehouse.sql.Zones;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * The shape of a fact's table. Beside the columns that users read, a row keeps where it came from
 * and the id of each natural key that it named, so that it can be keyed again without its source.
 */
record FactTable(Fact fact, Feed feed) {

  Table table(TableName name) {
    return Table.stamped(
        name,
        concat(
            fact.references().stream()
                .map(reference -> SqlColumn.of(reference.keyColumn(), ColumnType.INTEGER))
                .toList(),
            fact.columns().stream().map(SqlColumn::of).toList(),
            SqlColumn.parse("load_id integer, " + Audit.KEY + " bigint"),
            roles().stream().map(role -> SqlColumn.of(idColumn(role), ColumnType.INTEGER)).toList(),
            keyParts().stream().map(SqlColumn::of).toList(),
            fact.junk().isEmpty()
                ? List.of()
                : List.of(SqlColumn.of(StoredRows.FLAGS_ID, ColumnType.INTEGER)),
            isDated() ? SqlColumn.parse("_changed_at timestamp") : List.of(),
            // Those that are the same in all rows of a first load come last, where a server need
            // not store them.
            SqlColumn.parse(
                "_line bigint, _as_of timestamp, _read integer, _file integer, _last_file"
                    + " integer")),
        Batch.ROW);
  }

  /** Takes the schema of the star. */
  Layout layout(String schema) {
    return new Layout(
        fact.key().stream().map(Column::name).toList(),
        fact.indexes(),
        List.of(
            new Layout.Aid(
                List.of(Table.WRITTEN, fact.at() == null ? "_as_of" : fact.at().name()), true)),
        fact.references().stream()
            .map(reference ->
                new Layout.ForeignKey(
                    reference.keyColumn(), new TableName(schema, reference.table())))
            .toList(),
        fact.partitioning());
  }

  List<Reference.ToMember> roles() {
    return fact.sourceReferences().stream()
        .filter(Reference.ToMember.class::isInstance)
        .map(Reference.ToMember.class::cast)
        .toList();
  }

  List<Reference> days() {
    return fact.references().stream().filter(Reference.ToDay.class::isInstance).toList();
  }

  /**
   * The declared columns that incoming rows have. Stored ones must be given their {@link Flags}.
   */
  List<String> declared() {
    return feed.fields().stream().filter(Field::isDeclared).map(Field::name).toList();
  }

  /** The natural keys that a row keeps because their references are part of its key. */
  List<Column> keyParts() {
    return fact.key().stream().filter(part -> !fact.columns().contains(part)).toList();
  }

  boolean accumulates() {
    return fact.mode() == Fact.Mode.ACCUMULATE;
  }

  /**
   * Whether a field is computed from the fact as it is stored. A milestone is not: it is computed
   * from one of the rows that went into the fact.
   */
  boolean isWorkedOutOfFact(Field field) {
    boolean isComputed =
        field.isDeclared()
            ? field.origin() instanceof Origin.Computed
            : field.origin() instanceof Origin.Declared && !field.name().equals(Field.CHANGED_AT);
    return isComputed
        && field.meaning() != Field.Meaning.MILESTONE
        && !(accumulates() && feed.key().contains(field.name()));
  }

  /** The columns of stored rows that name a slice. */
  List<String> slice() {
    return concat(
        fact.slice().stream().map(Column::name).toList(),
        snapshotDay().map(Reference::keyColumn).stream().toList());
  }

  Optional<Reference> snapshotDay() {
    return Optional.ofNullable(fact.snapshot()).map(Snapshot::day);
  }

  /** Gives incoming rows all the columns of {@link #slice}. */
  String sliced(String rows) {
    return snapshotDay()
        .map(day ->
            "(select *, "
                + dayKey("r", day)
                + " as "
                + quote(day.keyColumn())
                + " from "
                + rows
                + " r)")
        .orElse(rows);
  }

  /** How the intake tells rows apart, given the stored ones with all their declared columns. */
  Intake.Keying keying(String stored) {
    List<String> key = key().stream().map(Sql::quote).toList();
    List<String> compared = concat(declared(), key()).stream().distinct().toList();
    if (accumulates()) {
      // Rows of one key add to each other: none is a duplicate, and only the same event sent again
      // makes up for one in quarantine. A log's rows are whole.
      List<String> event =
          isDated()
              ? List.of(Field.CHANGED_AT)
              : fact.input().tables().get(0).isReadFromLog() ? List.of() : List.of("_file");
      return new Intake.Keying(concat(key, List.of("_line")), concat(key, event), stored, compared);
    }
    List<String> slice =
        concat(fact.slice(), snapshotDay().map(Fact::partsOf).orElse(List.of())).stream()
            .map(column -> quote(column.name()))
            .toList();
    return new Intake.Keying(key, key.isEmpty() ? slice : key, stored, compared);
  }

  List<String> key() {
    return fact.mode() == Fact.Mode.APPEND ? List.of("_file", "_line") : feed.key();
  }

  /** The columns in which two facts must agree to be the same. */
  List<String> values() {
    return concat(
        declared(),
        roles().stream().map(FactTable::idColumn).toList(),
        days().stream().map(Reference::keyColumn).toList());
  }

  /**
   * The value that stands for each reference in stored rows, by its name; null where it is empty.
   */
  Map<String, String> referenceValues() {
    return fact.sourceReferences().stream()
        .filter(reference -> !declared().contains(reference.name()))
        .collect(
            Collectors.toMap(
                Reference::name,
                reference ->
                    sql("case when {id} > 0 then {id} end")
                        .with(
                            "id",
                            quote(
                                reference instanceof Reference.ToDay
                                    ? reference.keyColumn()
                                    : idColumn(reference)))
                        .text()));
  }

  /** Stored rows as a plan shows them. */
  String shown(Object rows) {
    return "(select " + names(fact.tableColumns()) + " from " + rows + " f)";
  }

  /** What a row adds to the amount that a missing member affects. */
  String amount(String alias) {
    return fact.amount() == null
        ? "cast(null as decimal(30,4))"
        : sql("case when abs(cast({v} as double precision)) < 1e25 then cast({v} as decimal(30,4))"
                + " end")
            .with("v", alias + "." + quote(fact.amount().name()))
            .text();
  }

  boolean isDated() {
    return feed.has(Field.CHANGED_AT);
  }

  static String idColumn(Reference role) {
    return "_" + role.name() + "_id";
  }

  /** The fields of an incoming row that hold a reference's natural key. */
  List<String> parts(String alias, Reference reference) {
    return Feeds.fieldsOf(fact, reference).stream()
        .map(field -> alias + "." + quote(field.name()))
        .toList();
  }

  /** The calendar key of an incoming row. */
  String dayKey(String alias, Reference day) {
    return Calendar.keyOf(parts(alias, day).get(0));
  }

  /** The id of an incoming row's natural key, given the id that a join found for it, if any. */
  String keyId(String alias, Reference role, String found) {
    return sql("coalesce({found}, case when {empty} then {none} else {unknown} end)")
        .with("found", found)
        .with("empty", allOf(Feeds.fieldsOf(fact, role), field -> field.isEmptyIn(alias)))
        .with("none", SpecialMembers.NONE)
        .with("unknown", SpecialMembers.UNKNOWN)
        .text();
  }

  /**
   * A cheap test that holds of every row whose time is at or after a moment, so that older blocks
   * are skipped unread.
   */
  String mayBeAfter(String alias, String moment) {
    Column at = fact.at();
    if (moment.equals(FIRST_MOMENT)) {
      return "true";
    }
    // Two days cover any zone, and a date that means its end.
    return at == null
        ? alias + "._as_of >= " + moment
        : sql(at.type().equals(ColumnType.DATE)
                ? "({at} >= cast({moment} - interval '2' day as date) or {at} is null)"
                : "({at} >= {moment} or {at} is null)")
            .with("at", alias + "." + quote(at.name()))
            .with("moment", moment)
            .text();
  }

  /** The moment that picks a row's versions, kept within the time that versions cover. */
  String time(String alias) {
    Column at = fact.at();
    if (at == null) {
      return alias + "._as_of";
    }
    String value = alias + "." + quote(at.name());
    if (at.type().equals(ColumnType.DATE)) {
      value =
          fact.dateMeans() == Fact.DateMeans.END_OF_DAY
              ? "("
                  + Zones.ANYWHERE.midnight(value + " + interval '1' day", fact.input().timezone())
                  + " - interval '1 microsecond')"
              : Zones.ANYWHERE.midnight(value, fact.input().timezone());
    }
    return sql("least(greatest(coalesce({value}, {alias}._as_of), {first}), timestamp '9999-12-30"
            + " 00:00:00')")
        .with("value", value)
        .with("alias", alias)
        .with("first", FIRST_MOMENT)
        .text();
  }
}
