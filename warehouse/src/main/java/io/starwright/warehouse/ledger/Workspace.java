package io.starwright.warehouse.ledger;

import static io.starwright.warehouse.sql.Sql.FIRST_MOMENT;
import static io.starwright.warehouse.sql.Sql.timestamp;
import static java.util.Objects.requireNonNull;

import io.starwright.config.model.Limit;
import io.starwright.config.model.Project;
import io.starwright.warehouse.change.ChangeSet;
import io.starwright.warehouse.change.Draft;
import io.starwright.warehouse.change.Table;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.LoadFailure;
import io.starwright.warehouse.sql.Sql;
import io.starwright.warehouse.sql.TableName;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What all parts of one load share: the database, the change set, and the ledger's part in it. */
public final class Workspace {

  private final Database database;
  private final Project project;
  private final Load load;
  private final Lookups lookups;
  private final ChangeSet changes;
  private final Findings findings = new Findings();
  private final Map<Table, Draft> ledger = new HashMap<>();
  private final FileLog files;
  private final List<Database.Nearness> keyMaps = new ArrayList<>();
  private final StandingDecisions decisions;
  private final Optional<Load> previous;
  private final Optional<Instant> horizon;

  public Workspace(Database database, Project project, Load load, Lookups lookups) {
    this.lookups = lookups;
    this.database = database;
    this.project = project;
    this.load = load;
    this.changes = new ChangeSet(database, load.id());
    this.files = new FileLog(database, ledger(Ledger.FILES));
    this.decisions = new StandingDecisions(database);
    this.previous = new LoadLog(database).newestPublished();
    this.horizon = new LoadLog(database).horizon();
  }

  public Database database() {
    return database;
  }

  public Project project() {
    return project;
  }

  public Load load() {
    return load;
  }

  /** The load's as-of, as SQL. */
  public String asOf() {
    return timestamp(load.asOf());
  }

  /** The latest as-of before this load, as SQL. */
  public String previousHorizon() {
    return horizon.map(Sql::timestamp).orElse(FIRST_MOMENT);
  }

  /** The latest as-of so far, this load's included, as SQL. */
  public String horizon() {
    return timestamp(horizon.filter(load.asOf()::isBefore).orElse(load.asOf()));
  }

  public ChangeSet changes() {
    return changes;
  }

  public Lookups lookups() {
    return lookups;
  }

  public Findings findings() {
    return findings;
  }

  public StandingDecisions decisions() {
    return decisions;
  }

  public FileLog files() {
    return files;
  }

  /** The changes to one of the {@link Ledger}'s tables. */
  public Draft ledger(Table table) {
    return ledger.computeIfAbsent(table, changes::draft);
  }

  /** The changes to one of the star's tables. */
  public Draft draftOf(String table) {
    return changes.draftOf(new TableName(project.warehouse().schema(), table));
  }

  /** Brings a key map near the incoming rows that will be joined to it. */
  public void keepNear(Draft keyMap) {
    if (!keyMap.startsEmpty()) {
      keyMaps.add(database.keepNear(requireNonNull(keyMap.storedAs())));
    }
  }

  public void reportKeyMaps() {
    int hits = Collections.frequency(keyMaps, Database.Nearness.CACHED);
    int asked = hits + Collections.frequency(keyMaps, Database.Nearness.READ);
    if (asked > 0) {
      findings.note("key maps: " + hits + " of " + asked + " from the cache");
    }
  }

  /** Fails if the as-of runs backwards, which would let an old snapshot pass for a new one. */
  public void requireForwardTime(String because) {
    if (previous.isPresent() && load.asOf().isBefore(previous.get().asOf())) {

      throw new LoadFailure(
          "The as-of "
              + project.format(load.asOf())
              + " is earlier than that of load "
              + previous.get().id()
              + ", "
              + project.format(previous.get().asOf())
              + ", and "
              + because
              + ". Give a later --as-of, or undo that load.");
    }
  }

  /** Fails if a load would delete suspiciously much, as after a cut-off export. */
  public void guardDeletes(String table, Limit limit, long deleted, long whole) {
    if (limit.isExceeded(deleted, whole)) {
      refuseDeletes(
          table
              + ": the extract lacks "
              + deleted
              + " of the "
              + whole
              + " stored rows, which is more than max_deletes allows");
    }
  }

  /** Fails, unless the user has said that this load may delete whatever its extracts lack. */
  public void refuseDeletes(String finding) {
    if (!load.options().permits(LoadOptions.Permission.MASS_DELETES)) {
      throw new LoadFailure(finding + ". If the source is right, run once with --allow-deletes.");
    }
  }
}
