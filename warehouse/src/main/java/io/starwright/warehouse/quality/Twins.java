package io.starwright.warehouse.quality;

import static io.starwright.warehouse.sql.Sql.allOf;
import static io.starwright.warehouse.sql.Sql.anyOf;
import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.matching;
import static io.starwright.warehouse.sql.Sql.names;
import static io.starwright.warehouse.sql.Sql.quote;
import static io.starwright.warehouse.sql.Sql.sql;
import static io.starwright.warehouse.sql.Sql.within;

import io.starwright.config.model.Column;
import io.starwright.warehouse.input.Field;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.Rows;
import java.util.List;

/** Finds the facts of one file that have different keys and share an alternate key. */
record Twins(Database database, Batch batch) {

  /**
   * Each key's latest row, if it has twins. Those that are one thing, be it through a third, are
   * equal in {@code _group}. That is the {@code _place} of the one that leads: the one whose key
   * the table has, or else the lowest. Any other that the table has stays a fact of its own.
   */
  Rows find(String stored) {
    Rows twins =
        database.work(
            "twins",
            sql("""
                            select * from (select * from (
                    select * from {rows} r where {fresh} and not {void}
                    qualify row_number() over (partition by _file, {key} order by {time} desc nulls last) = 1) latest
                  qualify {shared}) t
            """)
                .with("key", names(batch.identity()))
                .with("rows", batch.remaining())
                .with("fresh", batch.isFresh())
                .with("void", batch.feed().isVoid())
                .with("time", batch.feed().has(Field.CHANGED_AT) ? Field.CHANGED_AT : "_line")
                .with("shared", anyOf(keys(), key -> among(key, "count(*)") + " > 1"))
                .text());
    List<String> key = batch.feed().key();
    twins =
        database.work(
            "twins",
            sql("""
            select *, row_number() over (order by _file, _is_stored desc, {key}) as _place, _place as _group
            from (select *, exists (select 1 from {stored} s where {match}) as _is_stored from {twins} t) t
            """)
                .with("key", names(key))
                .with(
                    "stored",
                    database.fetch(
                        "(select " + names(key) + " from " + within(stored, twins, key) + " s)"))
                .with("match", matching("s", "t", key))
                .with("twins", twins)
                .text());
    while (!twins.isEmpty()) {
      String lowest = "least(_group, " + each(keys(), shared -> among(shared, "min(_group)")) + ")";
      if (!database.hasRows(
          "(select _group, " + lowest + " as _lowest from " + twins + ")", "_lowest < _group")) {
        break;
      }
      Rows earlier = twins;
      twins = database.work("twins", "select * replace (" + lowest + " as _group) from " + earlier);
      database.discard(earlier);
    }
    return database.work(
        "twins",
        "select * from "
            + twins
            + " where _place = _group or not _is_stored qualify count(*) over (partition by _group)"
            + " > 1");
  }

  private List<List<Column>> keys() {
    return batch.feed().rules().duplicates().alternateKeys();
  }

  /** An aggregate over the rows that share a row's alternate key; null if it has none. */
  private String among(List<Column> key, String aggregate) {
    return sql("case when {given} then {aggregate} over (partition by _file, {key}) end")
        .with("given", allOf(key, part -> batch.feed().field(part.name()).isGiven()))
        .with("aggregate", aggregate)
        .with("key", each(key, part -> quote(part.name())))
        .text();
  }
}
