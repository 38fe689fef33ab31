package io.starwright.warehouse.fact;

import static io.starwright.warehouse.sql.Sql.concat;
import static io.starwright.warehouse.sql.Sql.matching;
import static io.starwright.warehouse.sql.Sql.names;
import static io.starwright.warehouse.sql.Sql.sql;
import static io.starwright.warehouse.sql.Sql.unionAll;
import static io.starwright.warehouse.sql.Sql.within;
import static io.starwright.warehouse.sql.Sql.without;
import static java.util.Objects.requireNonNull;

import io.starwright.config.model.Fact;
import io.starwright.config.model.Reference;
import io.starwright.warehouse.change.Draft;
import io.starwright.warehouse.dimension.MissingList;
import io.starwright.warehouse.input.Feed;
import io.starwright.warehouse.input.Field;
import io.starwright.warehouse.ledger.Count;
import io.starwright.warehouse.ledger.Workspace;
import io.starwright.warehouse.quality.Batch;
import io.starwright.warehouse.quality.Intake;
import io.starwright.warehouse.quality.Peers;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.Rows;
import io.starwright.warehouse.sql.SqlColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides what becomes of each row of a batch, and of the stored facts that it meets. */
final class FactMerge {

  /**
   * What a merge leaves to be written.
   *
   * @param incoming the rows to add, in the shape of the batch
   * @param confirmed stored rows that a later row repeats, with its {@code _by_file} and {@code
   *     _by_time}
   */
  record Result(String incoming, Rows confirmed) {}

  private static final String OLD_ROW =
      "_old_read as _read, _old_file as _file, _old_line as _line";

  private final Workspace workspace;
  private final Database database;
  private final FactTable table;
  private final List<Role> roles;
  private final Intake intake;
  private final Batch batch;
  private final Draft draft;
  private final @Nullable Draft tombstones;
  private final Precedence precedence;
  private final UnaryOperator<String> withFlags;
  private final Optional<Accumulation> accumulation;

  FactMerge(
      Workspace workspace,
      FactTable table,
      List<Role> roles,
      Intake intake,
      Draft draft,
      @Nullable Draft tombstones,
      UnaryOperator<String> withFlags,
      Optional<Accumulation> accumulation) {
    this.withFlags = withFlags;
    this.accumulation = accumulation;
    this.workspace = workspace;
    this.database = workspace.database();
    this.table = table;
    this.roles = roles;
    this.intake = intake;
    this.batch = intake.batch().orElseThrow();
    this.draft = draft;
    this.tombstones = tombstones;
    this.precedence =
        new Precedence(table.isDated(), table.feed().reading() == Feed.Reading.CHANGED);
  }

  Result merge(Peers.Keys members) {
    String stored = withFlags.apply(draft.stored());
    Replacement replacement = new Replacement(workspace, table, batch, stored);
    Optional<String> scope =
        intake.extract().flatMap(replacement::scope).filter(rows -> !draft.startsEmpty());
    boolean keyed = !table.key().isEmpty();
    if (keyed) {
      scope.ifPresent(rows -> delete(replacement.absentKeys(rows, intake)));
    }
    intake
        .deletedKeys()
        .filter(keys -> !draft.startsEmpty())
        .ifPresent(keys -> delete(replacement.withKeys(keys)));

    roles.forEach(role -> role.meet(live(batch.remaining()), batch.size()));
    accumulation.ifPresent(this::accumulate);
    Matching matching = new Matching(database, table, roles, batch, stored, precedence);
    Rows matched = keyed ? matching.byKey() : matching.byValues(scope);
    if (keyed) {
      setAsideOutdated(matched);
    }
    String unchanged = pairs(matched, "_outcome = 'UNCHANGED'");
    for (Role role : roles) {
      role.orphans()
          .ifPresent(orphans ->
              intake.screening().screenReference(role.reference().name(), orphans, unchanged));
    }
    Rows pairs = matched;
    intake
        .screening()
        .screenGroups(() -> peers(matching, pairs, keyed ? Optional.empty() : scope), members);
    if (accumulation.isEmpty()) {
      overtaken().ifPresent(rows -> batch.setAside(Batch.Outcome.SUPERSEDED, rows));
      holdOrphans();
    }
    if (!matched.isEmpty()) {
      matched =
          database.work(
              "matched", "select * from " + within(matched, batch.remaining(), Batch.ROW) + " m");
    }
    if (!keyed) {
      String kept = "(select " + OLD_ROW + " from " + matched + " m)";
      scope.ifPresent(rows -> delete(replacement.absentRows(rows, kept)));
    }
    return settle(matched);
  }

  /** What waits or comes too late is decided of single rows, before they become one. */
  private void accumulate(Accumulation events) {
    setAsideBuried();
    holdOrphans();
    events.fold(batch, withFlags.apply(draft.kept()));
    // The result may name a member that only an earlier load's row has named.
    String named =
        unionAll(
            Stream.of(batch.remaining(), batch.quarantinedRows("_kind = 'missing_member'"))
                .map(rows -> "select * from " + rows + " r")
                .toList());
    roles.forEach(role -> role.meet(live(named), batch.size()));
  }

  private String live(String rows) {
    return "(select * from " + rows + " r where not " + table.feed().isVoid() + ")";
  }

  private static String pairs(Object matched, String condition) {
    return "(select * from " + matched + " m where " + condition + ")";
  }

  /** Takes the stored rows that go unless an incoming one equals them, if there are such. */
  private Peers peers(Matching matching, Rows matched, Optional<String> scope) {
    // If a screen rejects a key's latest row, the one before it is next.
    String leading = batch.remaining();
    for (String others : concat(overtaken().stream().toList(), rejected().stream().toList())) {
      leading = without(leading, database.fetch(others), Batch.ROW);
    }
    String pending = within(matched, leading, Batch.ROW);
    String unchanged = pairs(pending, "_outcome = 'UNCHANGED'");
    String replacing = pairs(pending, "_outcome <> 'UNCHANGED'");
    UnaryOperator<String> old = pairs -> "(select " + OLD_ROW + " from " + pairs + " m)";
    return new Peers(
        "(select "
            + names(concat(Batch.ROW, table.values()))
            + " from "
            + matching.identified(without(live(leading), unchanged, Batch.ROW))
            + " c)",
        without(
            withFlags.apply(draft.kept()),
            scope
                .map(rows -> without(rows, old.apply(unchanged), Batch.ROW))
                .orElseGet(() -> old.apply(replacing)),
            Batch.ROW),
        sql("(select m._read, m._file, m._line, {values} from {kept} f join {pairs} m on f._read ="
                + " m._old_read and f._file = m._old_file and f._line = m._old_line)")
            .with("values", names("f", table.values()))
            .with("kept", withFlags.apply(draft.kept()))
            .with("pairs", replacing)
            .text(),
        table.referenceValues());
  }

  /** Sets aside each row that a stored fact or a tombstone has overtaken. */
  private void setAsideOutdated(Rows matched) {
    if (!matched.isEmpty()) {
      batch.setAside("(select * from " + matched + " where _outcome = 'SUPERSEDED')");
    }
    setAsideBuried();
  }

  private void setAsideBuried() {
    if (tombstones != null
        && !tombstones.startsEmpty()
        && table.fact().mode() != Fact.Mode.REPLACE) {
      batch.setAside(
          Batch.Outcome.SUPERSEDED,
          sql("(select s.* from {rows} s join {tombstones} f on {match} where {older})")
              .with("rows", batch.remaining())
              .with("tombstones", tombstones.stored())
              .with("match", matching("s", "f", table.key()))
              .with("older", precedence.isOlder())
              .text());
    }
  }

  /**
   * The rows that a later row of the batch overtakes. While the latest waits for its member, the
   * latest one that can load does.
   */
  private Optional<String> overtaken() {
    if (batch.repeatedKeys().isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        sql("""
        (select * from (
           select *, row_number() over (partition by {key} order by {latestFirst}) as _overall,
             row_number() over (partition by {key}, _waits order by {latestFirst}) as _among_alike
           from (select *, {waits} as _waits from {rows} r) w) n
         where _among_alike > 1 or (_waits and _overall > 1))
        """)
            .with("key", names(batch.identity()))
            .with("latestFirst", precedence.latestFirst())
            .with("rows", within(batch.remaining(), batch.repeatedKeys(), batch.identity()))
            .with(
                "waits",
                rejected()
                    .map(rows ->
                        "exists (select 1 from "
                            + rows
                            + " o where "
                            + matching("o", "r", Batch.ROW)
                            + ")")
                    .orElse("false"))
            .text());
  }

  /** The rows that must wait for a member, each with a {@code _reason} for each such member. */
  private Optional<String> rejected() {
    List<String> queries =
        roles.stream()
            .filter(role -> role.reference().missing() == Reference.Missing.REJECT)
            .flatMap(role ->
                role
                    .orphans()
                    .map(rows ->
                        sql("select _read, _file, _line, {reason} as _reason from {rows} o")
                            .with("reason", role.dimension().directory().waitsFor(role.keys()))
                            .with("rows", rows)
                            .text())
                    .stream())
            .toList();
    return queries.isEmpty() ? Optional.empty() : Optional.of(unionAll(queries));
  }

  private void holdOrphans() {
    rejected()
        .ifPresent(rows ->
            batch.quarantine(
                Batch.Cause.MISSING_MEMBER,
                MissingList.withReasons(database, batch.remaining(), rows)));
  }

  private Result settle(Rows matched) {
    String columns = names(concat(Batch.ROW, table.feed().fieldNames()));
    List<String> incoming = new ArrayList<>();
    if (table.feed().has(Field.VOID)) {
      Rows voided =
          database.work(
              "voided",
              "select *, _file as _last_file from "
                  + batch.remaining()
                  + " r where "
                  + table.feed().isVoid());
      batch.setAside(Batch.Outcome.VOIDED, voided);
      requireNonNull(tombstones).put(voided);
    }
    Rows confirmed =
        Rows.none(
            SqlColumn.parse(
                "_read integer, _file integer, _line bigint, _by_file integer, _by_time"
                    + " timestamp"));
    if (!matched.isEmpty()) {
      Rows corrections =
          database.work(
              "corrections",
              sql("select {columns}, m._old_as_of as _as_of from {rows} s join {matched} m on"
                      + " {match} where m._outcome = 'CORRECTED'")
                  .with("columns", names("s", concat(Batch.ROW, table.feed().fieldNames())))
                  .with("match", matching("s", "m", Batch.ROW))
                  .with("rows", batch.all())
                  .with("matched", matched)
                  .text());
      incoming.add("select * from " + corrections + " c");
      batch.setAside("(select * from " + matched + " where _outcome <> 'VOIDED')");
      Rows replaced =
          database.work(
              "replaced",
              "select " + OLD_ROW + " from " + matched + " m where _outcome <> 'UNCHANGED'");
      draft.remove(replaced);
      intake
          .tally()
          .add(
              Count.DELETED,
              replaced.count() - corrections.count(),
              table.shown(
                  within(
                      draft.stored(),
                      "(select " + OLD_ROW + " from " + matched + " m where _outcome = 'VOIDED')",
                      Batch.ROW)));
      confirmed =
          database.work(
              "confirmed",
              "select "
                  + OLD_ROW
                  + ", m._file as _by_file, _by_time from "
                  + matched
                  + " m where _outcome = 'UNCHANGED' and _is_newer");
    }
    incoming.add("select " + columns + ", _as_of from " + batch.remaining() + " r");
    if (tombstones != null && !tombstones.startsEmpty()) {
      tombstones.remove(
          database.work(
              "revived",
              "select * from "
                  + within(tombstones.stored(), batch.remaining(), table.key())
                  + " t"));
    }
    return new Result(unionAll(incoming), confirmed);
  }

  private void delete(Rows absent) {
    draft.remove(absent);
    accumulation.ifPresent(events -> events.forget(absent));
    if (!absent.isEmpty()) {
      intake.tally().add(Count.DELETED, absent.count(), table.shown(absent));
    }
    if (tombstones != null) {
      tombstones.put(absent);
    }
  }
}
