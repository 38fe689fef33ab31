package io.starwright.warehouse.dimension;

import static io.starwright.warehouse.sql.Sql.FIRST_MOMENT;
import static io.starwright.warehouse.sql.Sql.joined;
import static io.starwright.warehouse.sql.Sql.literal;
import static io.starwright.warehouse.sql.Sql.names;
import static io.starwright.warehouse.sql.Sql.sql;
import static io.starwright.warehouse.sql.Sql.within;

import io.starwright.config.model.Dimension;
import io.starwright.config.model.Reference;
import io.starwright.warehouse.evolution.Target;
import io.starwright.warehouse.ledger.Workspace;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.Rows;
import java.util.List;

/**
 * A dimension as those who refer to it see it during a load: which version each key stands for, and
 * when.
 */
public final class Directory {
  private static final List<String> MEMBER = List.of("_member_id");

  private final Workspace workspace;
  private final Database database;
  private final Target target;
  private final Dimension dimension;
  private final Versions versions;
  private final KeyMap keys;
  private final NaturalKeys naturalKeys;

  Directory(
      Workspace workspace,
      Target target,
      Dimension dimension,
      Versions versions,
      KeyMap keys,
      NaturalKeys naturalKeys) {
    this.workspace = workspace;
    this.database = workspace.database();
    this.target = target;
    this.dimension = dimension;
    this.versions = versions;
    this.keys = keys;
    this.naturalKeys = naturalKeys;
  }

  /**
   * The relation of {@code _key}, {@code _member_id}, {@code valid_from}, {@code valid_to} and
   * {@code is_inferred}, after the load.
   */
  public String versionKeys() {
    return versions.keysByStart().future();
  }

  /**
   * Says that some facts will look up their keys, and returns whether they are few beside the
   * members.
   */
  public boolean expectFacts(long rows) {
    boolean areFew = keys.table().outnumbers(rows);
    if (!areFew) {
      workspace.keepNear(keys.table().draft());
      workspace.keepNear(versions.keysByStart());
    }
    return areFew;
  }

  /**
   * The query of the {@code _surrogate} that each of some {@linkplain MemberKeys#owners owners}
   * stands for, from {@code _from} until {@code _to}.
   */
  public String spans(MemberKeys memberKeys, String owners, Reference.Missing missing) {
    // A placeholder counts only for the references that would make one.
    return sql("""
    select o._key_id, {parts}, coalesce(v._key, {unknown}) as _surrogate,
      greatest(o._since, coalesce(v.valid_from, o._since)) as _from, least(o._until, coalesce(v.valid_to, o._until)) as _to
    from {owners} o
    left join (select * from {versions} d where {counts}) v
      on v._member_id = o._member_id and {overlaps}
    """)
        .with("parts", names("o", memberKeys.parts()))
        .with("unknown", SpecialMembers.UNKNOWN)
        .with("owners", owners)
        .with("versions", versionKeys())
        .with("counts", missing == Reference.Missing.INFER ? "true" : "not is_inferred")
        .with(
            "overlaps",
            memberKeys.changesHands()
                ? "v.valid_from < o._until and o._since < v.valid_to"
                : "true")
        .text();
  }

  /** The expression of why a row waits in quarantine, over the parts of the key that it names. */
  public String waitsFor(MemberKeys memberKeys) {
    return literal("waits for " + dimension.name() + " '")
        + " || "
        + joined(memberKeys.parts(), ", ")
        + " || "
        + literal("', which " + dimension.table() + " does not have");
  }

  /** The relation of the {@code _name} that people know each of some {@code _member_id} by. */
  public String namesOf(Rows memberIds) {
    return within(
        "(select _key_id as _member_id, "
            + joined(naturalKeys.parts(), ", ")
            + " as _name from "
            + naturalKeys.all()
            + " k)",
        memberIds,
        MEMBER);
  }

  /**
   * The relation of each stored {@code _key_id} whose facts may need another surrogate key, from
   * {@code _since} on.
   */
  public String unsettledKeys(MemberKeys memberKeys) {
    return sql("""
    (select o._key_id, r._since from {owners} o join {reversioned} r on r._member_id = o._member_id
     where o._key_id in (select _key_id from {stored} k)
     union all select _key_id, {first} from {reassigned} a)
    """)
        .with("owners", memberKeys.owners())
        .with("reversioned", versions.reversioned())
        .with("stored", memberKeys.stored())
        .with("first", FIRST_MOMENT)
        .with("reassigned", memberKeys.settle())
        .text();
  }

  /**
   * Whether each of some keys that is absent now was so, and under the same id, for as long as
   * stored rows have named it.
   */
  public boolean hasLostNoMember(MemberKeys memberKeys) {
    return memberKeys == naturalKeys
        && keys.hasNoRedirects()
        && !target.isRedefined()
        && !database.hasRows(
            within(
                versionsOfRealMembers(),
                "(select _key_id as _member_id from " + naturalKeys.absent() + " a)",
                MEMBER),
            "true");
  }

  private String versionsOfRealMembers() {
    return "(select _member_id from "
        + versions.keysByStart().stored()
        + " v where not is_inferred)";
  }

  /** Whether a surrogate key that stored facts may have used is gone. */
  public boolean hasLostKeys() {
    return versions.hasLostKeys() || target.isLost();
  }
}
