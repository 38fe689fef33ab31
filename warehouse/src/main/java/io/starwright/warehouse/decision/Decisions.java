package io.starwright.warehouse.decision;

import io.starwright.config.model.Project;
import io.starwright.warehouse.audit.StoredAggregates;
import io.starwright.warehouse.audit.StoredTarget;
import io.starwright.warehouse.change.Journal;
import io.starwright.warehouse.input.EnteredValues;
import io.starwright.warehouse.ledger.Findings;
import io.starwright.warehouse.ledger.Load;
import io.starwright.warehouse.ledger.LoadLog;
import io.starwright.warehouse.ledger.LoadOptions;
import io.starwright.warehouse.ledger.Lookups;
import io.starwright.warehouse.ledger.Workspace;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.LoadFailure;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;

/**
 * Changes that operators make between loads. Each is one transaction, which records the decisions,
 * works out what follows and publishes it. The work is done under the model of the newest published
 * load, so that a decision never brings in a change to the model.
 */
public final class Decisions {
  private final Database database;
  private final Lookups lookups;
  private final Function<String, Project> models;
  private final Function<Workspace, Pass> passes;
  private final LoadLog loads;
  private final DecisionJournal journal;

  /** The steps of a load that a decision needs. */
  public interface Pass {
    List<String> validate();

    void merge();

    void aggregate();

    void publish();
  }

  /** Takes the ways to read the text of a model, and to start the work of a load. */
  public Decisions(
      Database database,
      Function<String, Project> models,
      Lookups lookups,
      Function<Workspace, Pass> passes) {
    this.lookups = lookups;
    this.passes = passes;
    this.database = database;
    this.models = models;
    this.loads = new LoadLog(database);
    this.journal = new DecisionJournal(database);
  }

  /**
   * Decides about some of a dimension's missing keys.
   *
   * @throws LoadFailure if any ruling is wrong; none is then recorded
   */
  public Receipt settle(
      String dimensionName,
      List<MemberRuling> rulings,
      EnteredValues.Spelling spelling,
      Signature signature) {
    requireSome(rulings);
    Project model = model();
    StoredTarget target = StoredTarget.of(database, "dimension", dimensionName);
    MemberRulings checker =
        new MemberRulings(database, model, model.dimension(dimensionName).orElseThrow(), target);
    List<DecisionJournal.Entry> entries = checker.entries(rulings, spelling);
    return database.inTransaction(() -> {
      Receipt recorded = journal.add(target, entries, signature);
      if (entries.stream().allMatch(entry -> entry.memberKey() == null)) {
        return recorded;
      }
      Receipt published = publish(model, recorded, signature.by());
      checker.requireSettled(published);
      return published;
    });
  }

  /**
   * Decides about some of a table's quarantined rows.
   *
   * @throws LoadFailure if any row would not load; nothing is then recorded
   */
  public Receipt settle(String table, List<String> entries, RowRuling ruling, Signature signature) {
    requireSome(entries);
    Project model = model();
    StoredTarget target = StoredTarget.ofTable(database, table);
    RowRulings checker = new RowRulings(database, model, target);
    List<DecisionJournal.Entry> checked = checker.entries(entries, ruling);
    return database.inTransaction(() -> {
      Receipt published = publish(model, journal.add(target, checked, signature), signature.by());
      checker.requireLoaded(published);
      return published;
    });
  }

  /**
   * Decides whether two of a dimension's records are of one member.
   *
   * @throws LoadFailure if the ruling does not name two
   */
  public Receipt settle(String dimensionName, PairRuling ruling, Signature signature) {
    Project model = model();
    StoredTarget target = StoredTarget.of(database, "dimension", dimensionName);
    DecisionJournal.Entry entry =
        ruling.entry(database, model.dimension(dimensionName).orElseThrow());
    return database.inTransaction(
        () -> publish(model, journal.add(target, List.of(entry), signature), signature.by()));
  }

  private static void requireSome(List<?> subjects) {
    if (subjects.isEmpty()) {
      throw new LoadFailure("Nothing was chosen, so nothing was decided.");
    }
  }

  /** How much is withdrawn. */
  public enum Extent {
    DECISION,
    /** All that were made together with it. */
    BATCH
  }

  public Receipt withdraw(long id, Extent extent, Signature signature) {
    String chosen =
        extent == Extent.DECISION
            ? "decision_id = " + id
            : "batch_id = (select batch_id from etl.decisions where decision_id = " + id + ")";
    return database.inTransaction(() -> {
      boolean isRedone =
          takeBackCorrections(
              "(select * from etl.decisions where withdrawn_at is null and action = 'correct'"
                  + " and "
                  + chosen
                  + ")");
      Receipt withdrawn =
          new Receipt(id, journal.withdraw(chosen, signature), null, new Findings(), true);
      Receipt published =
          loads.newestPublished().isEmpty()
              ? withdrawn
              : publish(model(), withdrawn, signature.by());
      // The counts would be those of the other decisions, which were applied again.
      return isRedone && published.loadId() != null
          ? withdrawn.publishedBy(published.loadId(), new Findings())
          : published;
    });
  }

  /**
   * A corrected row is a row like any other once it is loaded, so only its before-images can take
   * it out again.
   */
  private boolean takeBackCorrections(String corrections) {
    if (!database.hasRows(corrections, "true")) {
      return false;
    }
    List<String> since =
        database.texts(
            "select load_id from etl.loads where status = 'published' and kind <> 'decision' and"
                + " published_order > (select min(after_order) from "
                + corrections
                + " c) order by published_order desc");
    if (!since.isEmpty()) {
      throw new LoadFailure(
          "The corrected row has been built on by load "
              + String.join(", ", since)
              + ". Undo that first, or have the source send the row that is right.");
    }
    takeBackTrailingDecisions();
    return true;
  }

  private void takeBackTrailingDecisions() {
    loads.trailingDecisions().forEach(this::takeBack);
  }

  private void takeBack(Load load) {
    new Journal(database, load.id()).undo();
    loads.mark(load.id(), Load.Status.UNDONE);
  }

  /** What the next loads do with the files of a load that is undone. */
  public enum UndoneFiles {
    READ_AGAIN,
    HOLD
  }

  /**
   * Takes back the newest published load. The decisions made since are applied again to the
   * warehouse as it was.
   */
  public void undo(Load load, UndoneFiles files, String by) {
    new Journal(database, load.id()).loosen();
    database.transaction(() -> {
      if (files == UndoneFiles.HOLD) {
        database.execute(
            "insert into etl.held_files select distinct source_table, name, checksum, load_id"
                + " from etl.files where is_new and load_id = ?",
            load.id());
      }
      takeBackTrailingDecisions();
      takeBack(load);
      StoredAggregates.refreshIfErased(database);
      if (loads.newestPublished().isPresent() && database.hasRows("etl.decisions", "true")) {
        publish(model(), new Receipt(0, 0, null, new Findings(), false), by);
      }
    });
  }

  private Project model() {
    return models.apply(
        loads.modelOf(
            loads
                .newestPublished()
                .orElseThrow(() ->
                    new LoadFailure("Nothing has been loaded yet, so there is nothing to decide."))
                .id()));
  }

  private Receipt publish(Project model, Receipt recorded, String by) {
    Load load =
        loads.next(
            Load.Kind.DECISION, loads.newestPublished().orElseThrow().asOf(), LoadOptions.DEFAULT);
    Instant started = Instant.now();
    Workspace workspace = new Workspace(database, model, load, lookups);
    Pass star = passes.apply(workspace);
    // A screen that would ask an operator has its answer.
    star.validate();
    star.merge();
    if (!workspace.changes().changesRows()) {
      return recorded;
    }
    star.aggregate();
    loads.begin(load, model, by, started);
    star.publish();
    loads.markNotified(load.id());
    return recorded.publishedBy(load.id(), workspace.findings());
  }
}
