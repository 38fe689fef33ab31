package io.starwright.warehouse.dimension;

import static io.starwright.warehouse.sql.Sql.FIRST_MOMENT;
import static io.starwright.warehouse.sql.Sql.LAST_MOMENT;
import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.matching;
import static io.starwright.warehouse.sql.Sql.names;
import static io.starwright.warehouse.sql.Sql.quote;
import static io.starwright.warehouse.sql.Sql.sql;
import static java.util.stream.Collectors.joining;

import io.starwright.config.model.Column;
import io.starwright.warehouse.change.Draft;
import io.starwright.warehouse.evolution.Target;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.Rows;
import io.starwright.warehouse.sql.SqlColumn;
import io.starwright.warehouse.sql.TableName;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Columns other than the key by which facts name members, such as a card number. A value names the
 * member who held it at the fact's time or, while nobody did, the nearest holder. A value that two
 * members held at once names nobody.
 */
final class AlternateKeys implements MemberKeys {

  private final Database database;
  private final List<Column> columns;
  private final KeyTable keys;
  private final Draft storedOwners;
  private final Supplier<String> observations;
  private final Supplier<Optional<String>> mapped;
  private @Nullable Rows owners;
  private @Nullable Rows absent;
  private @Nullable Rows reassigned;

  /**
   * Takes the relations of the members' {@linkplain Members#holdings holdings}, and of the values
   * that operators have mapped to members.
   */
  AlternateKeys(
      Database database,
      Target target,
      List<Column> columns,
      Supplier<String> observations,
      Supplier<Optional<String>> mapped) {
    this.mapped = mapped;
    this.database = database;
    this.columns = columns;
    this.observations = observations;
    String purpose =
        TableName.shortened(
            columns.stream().map(target::originalName).collect(joining("_", "by_", "")), 24);
    this.keys = new KeyTable(database, target, purpose, columns);
    this.storedOwners =
        target.draft(
            purpose + "_owners",
            SqlColumn.parse(
                "_key_id bigint, _member_id bigint, _since timestamp, _until timestamp"),
            List.of("_key_id", "_since"));
  }

  @Override
  public String name() {
    return each(columns, Column::name);
  }

  @Override
  public List<String> parts() {
    return keys.parts();
  }

  @Override
  public String all() {
    return keys.all();
  }

  @Override
  public String stored() {
    return keys.stored();
  }

  @Override
  public void register(Object newKeys) {
    if (!keys.register(newKeys).isEmpty()) {
      owners = null;
      absent = null;
    }
  }

  @Override
  public Rows absent() {
    if (absent == null) {
      absent =
          database.work(
              "absent",
              "select distinct _key_id, _key_id as _listed_id from "
                  + owners()
                  + " o where _member_id is null");
    }
    return absent;
  }

  @Override
  public String owners() {
    if (owners == null) {
      owners =
          database.work(
              "owners",
              sql("""
              with held as (
                select k._key_id, o._member_id, o._at as _from, o._next as _to
                from (select *, coalesce(lead(_at) over (partition by _member_id, _holder order by _at), {last}) as _next from {observations} s) o
                join {keys} k on {match} where o._state = 'live'),
              moments as (
                select _key_id, {first} as _since from {keys} k
                union select _key_id, _from from held
                union select _key_id, _to from held where _to < {last}),
              spans as (
                select m._key_id, m._since, count(distinct h._member_id) as _holders, min(h._member_id) as _member_id
                from moments m left join held h on h._key_id = m._key_id and h._from <= m._since and m._since < h._to
                group by m._key_id, m._since),
              anchored as (
                select _key_id, _since, max(_holders) over whole as _most,
                  coalesce(max(case when _holders > 0 then _since end) over (whole order by _since), min(case when _holders > 0 then _since end) over whole) as _anchor
                from spans window whole as (partition by _key_id)),
              named as (
                select a._key_id, a._since, case when a._most = 1 then s._member_id end as _member_id
                from anchored a left join spans s on s._key_id = a._key_id and s._since = a._anchor)
              select k.*, n._member_id, n._since, coalesce(lead(n._since) over (partition by n._key_id order by n._since), {last}) as _until
              from (select *, lag(_member_id) over (partition by _key_id order by _since) as _before from named) n
              join {keys} k on k._key_id = n._key_id
              where n._since = {first} or n._member_id <> n._before
              """)
                  .with("observations", observations.get())
                  .with("keys", keys.all())
                  .with("first", FIRST_MOMENT)
                  .with("last", LAST_MOMENT)
                  .with(
                      "match",
                      KeyTable.holds(
                          columns.stream().map(column -> "o." + quote(column.name())).toList()))
                  .text());
      owners = withMapped(owners);
    }
    return owners.relation();
  }

  private Rows withMapped(Rows held) {
    return mapped
        .get()
        .map(values ->
            database.work(
                "owners",
                sql("select o._key_id, {parts}, coalesce(o._member_id, m._member_id) as"
                        + " _member_id, o._since, o._until from {held} o left join {mapped} m"
                        + " on {match}")
                    .with("parts", names("o", keys.parts()))
                    .with("held", held)
                    .with("mapped", values)
                    .with("match", matching("o", "m", keys.parts()))
                    .text()))
        .orElse(held);
  }

  @Override
  public Rows settle() {
    if (reassigned == null) {
      reassigned = storedOwners.synchronize("true", owners());
    }
    return reassigned;
  }

  @Override
  public boolean changesHands() {
    return true;
  }
}
