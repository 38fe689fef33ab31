package io.starwright.warehouse.fact;

import static io.starwright.warehouse.sql.Sql.sql;
import static io.starwright.warehouse.sql.Sql.unionAll;
import static io.starwright.warehouse.sql.Sql.within;
import static io.starwright.warehouse.sql.Sql.without;

import io.starwright.config.model.Reference;
import io.starwright.warehouse.change.Draft;
import io.starwright.warehouse.dimension.MissingList;
import io.starwright.warehouse.ledger.Workspace;
import io.starwright.warehouse.quality.Batch;
import io.starwright.warehouse.sql.Database;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Keeps one fact's part of {@code etl.missing_members} true. */
final class MissingMembers {

  private final Database database;
  private final MissingList list;
  private final Map<Role, MissingList.Lack> usage = new LinkedHashMap<>();

  MissingMembers(Workspace workspace, String factId) {
    this.database = workspace.database();
    this.list = new MissingList(workspace, factId, "facts");
  }

  /**
   * Finds the rows that lack their member in a role: stored ones, new ones, and those that wait.
   *
   * @param isSettled whether the stored ones are as they were last counted
   */
  void survey(Role role, Draft facts, boolean isSettled, Optional<Batch> batch) {
    if (role.keys().absent().isEmpty()) {
      return;
    }
    List<String> rows =
        new ArrayList<>(
            List.of(
                isSettled && role.dimension().directory().hasLostNoMember(role.keys())
                    ? list.counted(role.dimension(), role.keys())
                    : sql("select f._read, f._file, f._line, a._listed_id, {amount} as _amount, 1"
                            + " as _rows from {facts} f join {absent} a on a._key_id = f.{id}")
                        .with("amount", role.amount("f"))
                        .with("facts", facts.kept())
                        .with("absent", role.keys().absent())
                        .with("id", role.idColumn())
                        .text()));
    role.orphans()
        .ifPresent(orphans -> {
          String select = "select _read, _file, _line, _listed_id, _amount, 1 from ";
          rows.add(select + without(orphans, batch.orElseThrow().unwritten(), Batch.ROW) + " o");
          if (role.reference().missing() == Reference.Missing.REJECT) {
            rows.add(
                select
                    + within(
                        orphans,
                        batch.orElseThrow().setAsideAs(Batch.Outcome.QUARANTINED),
                        Batch.ROW)
                    + " o");
          }
        });
    usage.put(
        role,
        new MissingList.Lack(
            role.dimension(),
            role.keys(),
            role.reference().by(),
            role.reference().missing(),
            database.work("orphans", "select * from " + unionAll(rows) + " u")));
  }

  /**
   * The query of each {@code _member_id} that a role needs a placeholder for; null if it needs
   * none.
   */
  @Nullable String placeholders(Role role) {
    MissingList.Lack lack = usage.get(role);
    return lack == null ? null : lack.placeholders();
  }

  void update() {
    list.update(usage.values());
  }
}
