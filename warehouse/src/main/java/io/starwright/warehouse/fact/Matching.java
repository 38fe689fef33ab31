package io.starwright.warehouse.fact;

import static io.starwright.warehouse.sql.Sql.concat;
import static io.starwright.warehouse.sql.Sql.matching;
import static io.starwright.warehouse.sql.Sql.names;
import static io.starwright.warehouse.sql.Sql.quote;
import static io.starwright.warehouse.sql.Sql.same;
import static io.starwright.warehouse.sql.Sql.sql;

import io.starwright.config.model.Column;
import io.starwright.config.model.ColumnType;
import io.starwright.config.model.Fact;
import io.starwright.warehouse.quality.Batch;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.Rows;
import io.starwright.warehouse.sql.SqlColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * Pairs the remaining rows of a batch with the stored facts that they meet. A pair has both rows'
 * places, and the {@code _outcome} that the incoming one has if nothing else holds it back.
 */
record Matching(
    Database database,
    FactTable table,
    List<Role> roles,
    Batch batch,
    String stored,
    Precedence precedence) {

  Rows byKey() {

    String sameKey = matching("s", "f", table.key());
    List<Column> key = table.fact().key();
    if (key.isEmpty() || !key.get(0).type().equals(ColumnType.INTEGER)) {
      return match(identified(batch.remaining()), stored, sameKey);
    }
    // Keys mostly rise, so few incoming rows are within the stored ones' range, and few stored rows
    // within theirs.
    String incoming = inRangeOf(batch.remaining(), stored, key.get(0));
    return database.hasRows(incoming, "true")
        ? match(identified(incoming), inRangeOf(stored, incoming, key.get(0)), sameKey)
        : none();
  }

  /** The rows whose value in a column is neither below nor above those of all other rows. */
  private String inRangeOf(String rows, String others, Column column) {
    String name = quote(column.name());
    String range =
        database
            .list(
                "select min(" + name + "), max(" + name + ") from " + others + " o",
                row ->
                    row.getObject(1) == null
                        ? "false"
                        : name + " between " + row.getLong(1) + " and " + row.getLong(2))
            .get(0);
    return "(select * from " + rows + " r where " + range + ")";
  }

  private static Rows none() {
    return Rows.none(
        SqlColumn.parse(
            "_read integer, _file integer, _line bigint, _old_read integer, _old_file integer,"
                + " _old_line bigint, _outcome varchar"));
  }

  /**
   * With no key, the second of two equal incoming rows meets the second of two equal stored ones.
   */
  Rows byValues(Optional<String> scope) {
    UnaryOperator<String> numberEquals =
        rows ->
            "(select *, row_number() over (partition by "
                + names(table.values())
                + " order by _read, _file, _line) as _nth from "
                + rows
                + " r)";
    return scope
        .map(rows ->
            match(
                numberEquals.apply(identified(batch.remaining())),
                numberEquals.apply(rows),
                database.joinOnSame("s", "f", concat(table.values(), List.of("_nth")))))
        .orElseGet(Matching::none);
  }

  /** Adds to incoming rows what stored ones have in place of natural keys. */
  String identified(String rows) {
    List<String> columns = new ArrayList<>(List.of("s.*"));
    StringBuilder joins = new StringBuilder();
    for (Role role : roles) {
      String key = "k" + roles.indexOf(role);
      columns.add(table.keyId("s", role.reference(), key + "._key_id") + " as " + role.idColumn());
      joins.append(
          "\nleft join " + role.keys().all() + " " + key + " on " + role.isNamedBy("s", key));
    }
    table
        .days()
        .forEach(day -> columns.add(table.dayKey("s", day) + " as " + quote(day.keyColumn())));
    return "(select " + String.join(", ", columns) + " from " + rows + " s" + joins + ")";
  }

  private Rows match(String incoming, String stored, String condition) {
    return database.work(
        "matched",
        sql("""
        select s._read, s._file, s._line, f._read as _old_read, f._file as _old_file, f._line as _old_line, f._as_of as _old_as_of,
          {time} as _by_time, {newer} or {retimed} as _is_newer,
          case when {older} then 'SUPERSEDED' when {void} then 'VOIDED' when {same} then 'UNCHANGED' else 'CORRECTED' end as _outcome
        from {incoming} s join {stored} f on {condition}
        """)
            .with("time", table.isDated() ? "s._changed_at" : "cast(null as timestamp)")
            .with("newer", precedence.isNewer())
            .with(
                "retimed",
                table.isDated() ? "s._changed_at is distinct from f._changed_at" : "false")
            .with(
                "older",
                table.fact().mode() == Fact.Mode.REPLACE || table.accumulates()
                    ? "false"
                    : precedence.isOlder())
            .with("void", table.feed().isVoid())
            .with("same", same("s", "f", table.values()))
            .with("incoming", incoming)
            .with("stored", stored)
            .with("condition", condition)
            .text());
  }
}
