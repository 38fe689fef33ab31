package io.starwright.warehouse.dimension;

import static io.starwright.warehouse.sql.Sql.allOf;
import static io.starwright.warehouse.sql.Sql.concat;
import static io.starwright.warehouse.sql.Sql.names;
import static io.starwright.warehouse.sql.Sql.numbered;
import static io.starwright.warehouse.sql.Sql.sql;
import static io.starwright.warehouse.sql.Sql.without;
import static java.util.stream.Collectors.joining;

import io.starwright.config.model.Column;
import io.starwright.warehouse.change.Draft;
import io.starwright.warehouse.evolution.Target;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.Rows;
import io.starwright.warehouse.sql.SqlColumn;
import java.util.List;
import java.util.stream.IntStream;

/** A table that gives each key an id for good. */
final class KeyTable {

  private static final int FEW = 20;

  private final Database database;
  private final List<String> parts;
  private final Draft draft;

  KeyTable(Database database, Target target, String purpose, List<Column> key) {
    this.database = database;
    this.parts = numbered("_part", key.size());
    List<SqlColumn> columns =
        IntStream.range(0, key.size())
            .mapToObj(i -> SqlColumn.of(parts.get(i), key.get(i).type()))
            .toList();
    this.draft =
        target.draft(
            purpose, concat(SqlColumn.parse("_key_id bigint"), columns), List.of("_key_id"));
  }

  List<String> parts() {
    return parts;
  }

  String all() {
    return "(select _key_id, " + names(parts) + " from " + draft.future() + " k)";
  }

  String stored() {
    return draft.stored();
  }

  /** Gives ids to the keys that have none, in the order of their values, and returns those keys. */
  Rows register(Object keys) {
    Rows added =
        database.work(
            "keys",
            sql("""
            select {last} + row_number() over (order by {parts}) as _key_id, {parts}
            from (select distinct {parts} from {unknown} u) k
            """)
                .with("last", database.number("select max(_key_id) from " + all() + " k"))
                .with("parts", names(parts))
                .with("unknown", without(keys, all(), parts))
                .text());
    draft.add(added);
    return added;
  }

  Draft draft() {
    return draft;
  }

  /**
   * Whether some rows are so few that it is less work to take them to the stored keys than the
   * other way round.
   */
  boolean outnumbers(long rows) {
    return !draft.startsEmpty()
        && rows * FEW < database.number("select max(_key_id) from " + draft.stored() + " k");
  }

  boolean isEmpty() {
    return draft.startsEmpty() && !draft.hasAdditions();
  }

  /** Takes a relation of keys that have been given ids from 1 on, while there were none. */
  void start(String keys) {
    draft.add(keys);
  }

  /** The select list that renames columns to the {@link #parts()}. */
  static String asParts(List<String> expressions) {
    return IntStream.range(0, expressions.size())
        .mapToObj(i -> expressions.get(i) + " as _part" + (i + 1))
        .collect(joining(", "));
  }

  /** True where a row's columns hold the key {@code k}. */
  static String holds(List<String> expressions) {
    return allOf(
        IntStream.range(0, expressions.size()).boxed().toList(),
        i -> "k._part" + (i + 1) + " = " + expressions.get(i));
  }
}
