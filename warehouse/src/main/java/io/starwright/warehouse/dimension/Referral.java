package io.starwright.warehouse.dimension;

import static io.starwright.warehouse.sql.Sql.allOf;
import static io.starwright.warehouse.sql.Sql.concat;
import static io.starwright.warehouse.sql.Sql.literal;
import static io.starwright.warehouse.sql.Sql.names;
import static io.starwright.warehouse.sql.Sql.quote;
import static io.starwright.warehouse.sql.Sql.sql;
import static io.starwright.warehouse.sql.Sql.unionAll;
import static io.starwright.warehouse.sql.Sql.within;
import static java.util.Objects.requireNonNull;

import io.starwright.config.model.Origin;
import io.starwright.config.model.Reference;
import io.starwright.warehouse.quality.Batch;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.Rows;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Some columns of a dimension that name members, of another dimension or of its own: an outrigger,
 * or a hierarchy's parent.
 */
final class Referral {

  private final Database database;
  private final DimensionLoad target;
  private final MemberKeys keys;
  private final List<Origin> by;
  private final Reference.Missing policy;
  private final List<String> held = new ArrayList<>();

  /** Takes, for each part of the key, a constant or a declared column. */
  Referral(
      Database database,
      DimensionLoad target,
      MemberKeys keys,
      List<Origin> by,
      Reference.Missing policy) {
    this.database = database;
    this.target = target;
    this.keys = keys;
    this.by = by;
    this.policy = policy;
  }

  DimensionLoad target() {
    return target;
  }

  MemberKeys keys() {
    return keys;
  }

  Reference.Missing policy() {
    return policy;
  }

  List<String> columns() {
    return by.stream()
        .flatMap(origin ->
            origin instanceof Origin.Declared declared
                ? Stream.of(declared.column().name())
                : Stream.empty())
        .toList();
  }

  /** The parts of the key that a row {@code r} holds. */
  List<String> parts() {
    return by.stream()
        .map(origin ->
            origin instanceof Origin.Constant constant
                ? literal(requireNonNull(constant.text()))
                : "r." + quote(((Origin.Declared) origin).column().name()))
        .toList();
  }

  /** Whether an input's rows have all the columns. */
  boolean isReadBy(Observations input) {
    return input.columns().containsAll(columns());
  }

  /** Gives an id to each key that some rows name. */
  void register(Object rows) {
    keys.register(
        database.work(
            "named",
            sql("select distinct {parts} from {rows} r where {complete}")
                .with("parts", KeyTable.asParts(parts()))
                .with("rows", rows)
                .with("complete", allOf(parts(), part -> part + " is not null"))
                .text()));
  }

  /** The rows that name one of a relation of {@code _key_id}, each with more of its columns. */
  String naming(Object rows, String columns, Object keyIds) {
    return sql("(select {columns} from {rows} r join {keys} k on {match} join {ids} a on a._key_id"
            + " = k._key_id)")
        .with("columns", columns)
        .with("rows", rows)
        .with("keys", keys.all())
        .with("match", KeyTable.holds(parts()))
        .with("ids", keyIds)
        .text();
  }

  /**
   * Finds the rows of a batch whose member is missing, which are to wait for it, and returns the
   * query of where each is, with a {@code _reason}.
   */
  String orphansIn(Batch batch) {
    register(batch.remaining());
    Rows orphans =
        database.work(
            "orphans",
            "select * from "
                + naming(
                    batch.remaining(),
                    "r._read, r._file, r._line, a._listed_id, " + names("k", keys.parts()),
                    keys.absent())
                + " o");
    held.add("select _read, _file, _line, _listed_id from " + orphans + " o");
    return sql("select _read, _file, _line, {reason} as _reason from {orphans} o")
        .with("reason", target.directory().waitsFor(keys))
        .with("orphans", orphans)
        .text();
  }

  /**
   * Finds the members that name a missing one, and the rows that wait for it.
   *
   * @param versions those of all real members, after the load
   * @param observations those of the inputs that have the columns, with {@code _member_id}
   */
  Optional<MissingList.Lack> survey(String versions, String observations) {
    if (keys.absent().isEmpty()) {
      return Optional.empty();
    }
    Rows members =
        database.work(
            "lacking",
            "select distinct * from "
                + naming(versions, "r._member_id, a._listed_id", keys.absent())
                + " m");
    // A member counts once, at its first row with the key. No load's id is negative, as _read is
    // here.
    String stored =
        sql("""
        select -m._member_id as _read, o._file, o._line, m._listed_id
        from {members} m left join (
          select *, row_number() over (partition by _member_id, _listed_id order by _at) as _nth from {seen} s) o
        on o._member_id = m._member_id and o._listed_id = m._listed_id and o._nth = 1
        """)
            .with("members", members)
            .with(
                "seen",
                naming(
                    within(observations, members, List.of("_member_id")),
                    "r._member_id, r._at, r._file, r._line, a._listed_id",
                    keys.absent()))
            .text();
    return Optional.of(
        new MissingList.Lack(
            target,
            keys,
            by,
            policy,
            database.work(
                "orphans",
                "select *, cast(null as decimal(30,4)) as _amount, 1 as _rows from "
                    + unionAll(concat(List.of(stored), held))
                    + " u")));
  }
}
