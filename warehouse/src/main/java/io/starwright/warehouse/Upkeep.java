package io.starwright.warehouse;

import static io.starwright.warehouse.sql.Sql.literal;

import io.starwright.config.model.Dimension;
import io.starwright.config.model.Project;
import io.starwright.config.model.Retention;
import io.starwright.warehouse.audit.Erasure;
import io.starwright.warehouse.change.Journal;
import io.starwright.warehouse.change.TableVersions;
import io.starwright.warehouse.ledger.Findings;
import io.starwright.warehouse.ledger.HeldFile;
import io.starwright.warehouse.ledger.Load;
import io.starwright.warehouse.ledger.LoadLog;
import io.starwright.warehouse.overview.Sheet;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.LoadFailure;
import io.starwright.warehouse.sql.SqlColumn;
import io.starwright.warehouse.sql.TableName;
import java.time.Instant;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Changes to a warehouse that are no loads: what undo would do, held files, retention and erasure.
 */
public final class Upkeep {

  /**
   * A load that can be taken back.
   *
   * @param counts what it did to each table
   * @param files the name of each file that it read
   */
  public record Undoable(Load load, Findings counts, List<String> files) {}

  private final Database database;
  private final Project project;
  private final LoadLog loads;

  Upkeep(Database database, Project project) {
    this.database = database;
    this.project = project;
    this.loads = new LoadLog(database);
  }

  /**
   * The load that undo would take back.
   *
   * @throws LoadFailure if there is none
   */
  public Undoable nextToUndo() {
    Load load =
        loads
            .newestPublished()
            .orElseThrow(() -> new LoadFailure("There is no published load to undo."));
    if (loads.undoable().isEmpty()) {
      throw new LoadFailure(
          "Load "
              + load.id()
              + " can no longer be undone: retention.undo_loads keeps the before-images of only the"
              + " newest "
              + project.retention().undoLoads()
              + " loads.");
    }
    return new Undoable(
        load,
        Findings.ofCounts(
            database,
            "(select * from "
                + Sheet.COUNTS.fromLedger()
                + " c where load_id = "
                + load.id()
                + ")"),
        database.texts(
            "select distinct name from etl.files where load_id = " + load.id() + " order by 1"));
  }

  public List<HeldFile> heldFiles() {
    return HeldFile.all(database);
  }

  public void release(HeldFile file) {
    file.release(database);
  }

  /** Those of some checksums that belong to a loaded file. */
  public Set<String> loadedAmong(Collection<String> checksums) {
    return Set.copyOf(
        database.texts(
            "select distinct checksum from etl.files where checksum in (select checksum from "
                + database.upload(
                    "checksums",
                    SqlColumn.parse("checksum varchar"),
                    checksums.stream().map(List::of).toList())
                + ")"));
  }

  /** Gives up what the retention settings no longer keep. */
  public void prune() {
    Retention retention = project.retention();
    List<Load> expired = loads.beyondUndo(retention.undoLoads());
    List<Integer> old =
        database.list(
            "select max(load_id) from etl.loads where finished_at < ? having count(*) > 0",
            row -> row.getInt(1),
            Instant.now().minus(retention.quarantine()));
    if (expired.isEmpty() && old.isEmpty()) {
      return;
    }
    database.transaction(() -> {
      for (Load load : expired) {
        new Journal(database, load.id()).forget();
        database.execute("update etl.loads set can_undo = false where load_id = ?", load.id());
      }
      for (int loadId : old) {
        database.execute(
            "delete from etl.quarantined_rows where status = 'resolved' and _written <= ?", loadId);
        database.execute("delete from etl.error_events where load_id <= ?", loadId);
      }
    });
  }

  public boolean isLoaded(Dimension dimension) {
    return database.hasRows(
        "etl.targets", "kind = 'dimension' and name = " + literal(dimension.name()));
  }

  public boolean knows(Dimension dimension, List<String> key) {
    return isLoaded(dimension) && new Erasure(database, project, dimension).knows(key);
  }

  public Erasure.Erased forget(Dimension dimension, List<String> key) {
    return database.inTransaction(() ->
        new TableVersions(database)
            .noteErasure(() -> new Erasure(database, project, dimension).erase(key)));
  }

  /**
   * After a load: erases from staging the forgotten members that a source still sends, and returns
   * them for the files.
   */
  public Map<Dimension, Erasure.Erased> keepForgotten() {
    Map<Dimension, Erasure.Erased> erased = new LinkedHashMap<>();
    for (String name :
        database.texts(
            "select name from etl.targets where kind = 'dimension' and target_id in (select"
                + " target_id from etl.forgotten)")) {
      project
          .dimension(name)
          .ifPresent(dimension ->
              erased.put(
                  dimension,
                  new Erasure.Erased(
                      new Erasure(database, project, dimension).eraseStaged(), Set.of())));
    }
    if (!erased.isEmpty()) {
      project.tables().stream()
          .map(table -> new TableName(project.warehouse().schema(), table.stagingTable()))
          .filter(database.catalog()::has)
          .forEach(database.catalog()::forgetSamples);
    }
    return erased;
  }

  /**
   * After a restore: records the loads that the backup lacks as undone, so that their ids are not
   * used again.
   */
  public void recordLost(List<Load> lost) {
    int newest = loads.nextId() - 1;
    database.transaction(() ->
        lost.stream()
            .filter(load -> load.id() > newest)
            .forEach(load ->
                database.execute(
                    "insert into etl.loads (load_id, as_of, status, kind, options, error,"
                        + " notified, can_undo) values (?, ?, ?, ?, '', ?, true, false)",
                    load.id(),
                    load.asOf(),
                    (load.status() == Load.Status.PUBLISHED || load.status() == Load.Status.UNDONE
                            ? Load.Status.UNDONE
                            : Load.Status.FAILED)
                        .word(),
                    load.kind().word(),
                    "The warehouse was restored from an earlier backup.")));
  }
}
