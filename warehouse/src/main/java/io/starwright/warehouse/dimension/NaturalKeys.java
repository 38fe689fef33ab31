package io.starwright.warehouse.dimension;

import static io.starwright.warehouse.sql.Sql.FIRST_MOMENT;
import static io.starwright.warehouse.sql.Sql.LAST_MOMENT;
import static io.starwright.warehouse.sql.Sql.sql;
import static io.starwright.warehouse.sql.Sql.without;

import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.Rows;
import io.starwright.warehouse.sql.SqlColumn;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A dimension's own key, as facts see it. */
final class NaturalKeys implements MemberKeys {

  private final Database database;
  private final KeyMap map;
  private final Supplier<String> realMembers;
  private @Nullable Rows absent;
  private @Nullable Rows redirected;

  /** Takes the relation of each {@code _member_id} that has been observed or declared. */
  NaturalKeys(Database database, KeyMap map, Supplier<String> realMembers) {
    this.database = database;
    this.map = map;
    this.realMembers = realMembers;
  }

  /**
   * Spares the search for absent keys, where it is known that every key so far has been observed.
   */
  void assumeNoneAbsent() {
    absent =
        database.upload("absent", SqlColumn.parse("_key_id bigint, _listed_id bigint"), List.of());
  }

  @Override
  public String name() {
    return "";
  }

  @Override
  public List<String> parts() {
    return map.table().parts();
  }

  @Override
  public String all() {
    return map.table().all();
  }

  @Override
  public String stored() {
    return map.table().stored();
  }

  @Override
  public void register(Object keys) {
    Rows added = map.register(keys);
    if (!added.isEmpty()) {
      absent =
          absent != null && map.isIdentity()
              ? database.extend(absent, "select _key_id, _key_id from " + added)
              : null;
    }
  }

  @Override
  public Rows absent() {
    if (absent == null) {
      absent =
          database.work(
              "absent",
              "select _key_id, _member_id as _listed_id from "
                  + without(map.all(), realMembers.get(), List.of("_member_id"))
                  + " k");
    }
    return absent;
  }

  @Override
  public String owners() {
    return sql("(select *, {first} as _since, {last} as _until from {keys} k)")
        .with("first", FIRST_MOMENT)
        .with("last", LAST_MOMENT)
        .with("keys", map.all())
        .text();
  }

  @Override
  public Rows settle() {
    if (redirected == null) {
      redirected = map.settle();
    }
    return redirected;
  }

  @Override
  public boolean changesHands() {
    return false;
  }
}
