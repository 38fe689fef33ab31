package io.starwright.warehouse;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.starwright.config.model.Delivery;
import io.starwright.config.model.Dimension;
import io.starwright.config.model.Fact;
import io.starwright.config.model.Project;
import io.starwright.config.model.Screen;
import io.starwright.config.model.SourceTable;
import io.starwright.warehouse.aggregate.AggregateLoad;
import io.starwright.warehouse.bridge.BridgeLoad;
import io.starwright.warehouse.bridge.HierarchyLoad;
import io.starwright.warehouse.control.ControlLoad;
import io.starwright.warehouse.decision.Decisions;
import io.starwright.warehouse.dimension.Adoption;
import io.starwright.warehouse.dimension.AuditDimension;
import io.starwright.warehouse.dimension.Calendar;
import io.starwright.warehouse.dimension.Demand;
import io.starwright.warehouse.dimension.DimensionLoad;
import io.starwright.warehouse.dimension.SourceSystems;
import io.starwright.warehouse.evolution.Evolution;
import io.starwright.warehouse.fact.FactLoad;
import io.starwright.warehouse.input.Extract;
import io.starwright.warehouse.input.StagingTable;
import io.starwright.warehouse.ledger.Balance;
import io.starwright.warehouse.ledger.Count;
import io.starwright.warehouse.ledger.FileLog;
import io.starwright.warehouse.ledger.Findings;
import io.starwright.warehouse.ledger.Load;
import io.starwright.warehouse.ledger.LoadLog;
import io.starwright.warehouse.ledger.LoadedFile;
import io.starwright.warehouse.ledger.Tally;
import io.starwright.warehouse.ledger.Workspace;
import io.starwright.warehouse.quality.ErrorEvents;
import io.starwright.warehouse.quality.Intake;
import io.starwright.warehouse.quality.SourceColumns;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.Listing;
import io.starwright.warehouse.sql.LoadFailure;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * One load's work on the whole star. The steps, in order, are: stage each {@linkplain #intakes()
 * intake}, {@link #validate}, {@link #merge}, {@link #aggregate}, {@link #reconcile} and {@link
 * #publish}. Only the last writes to the warehouse. Each throws {@link LoadFailure} if the load
 * cannot go on.
 */
public final class StarLoad implements Decisions.Pass {

  private final Workspace workspace;
  private final Map<String, DimensionLoad> dimensions = new LinkedHashMap<>();
  private final Map<String, FactLoad> facts = new LinkedHashMap<>();
  private final List<BridgeLoad> bridges = new ArrayList<>();
  private final List<HierarchyLoad> hierarchies = new ArrayList<>();
  private final List<AggregateLoad> aggregates = new ArrayList<>();
  private final List<ControlLoad> controls = new ArrayList<>();
  private final Map<SourceTable, StagingTable> stagingTables = new LinkedHashMap<>();
  private final Calendar calendar;
  private final Optional<AuditDimension> audit;
  private int screensHeeded;

  StarLoad(Workspace workspace) {
    this.workspace = workspace;
    Project project = workspace.project();
    Evolution evolution = new Evolution(workspace);

    this.calendar = new Calendar(workspace);
    this.audit =
        project.factsAndPairs().isEmpty()
            ? Optional.empty()
            : Optional.of(new AuditDimension(workspace));
    Map<String, Long> systemIds = SourceSystems.idsOf(workspace);
    for (Dimension dimension : project.dimensions()) {
      dimensions.put(
          dimension.name(),
          new DimensionLoad(
              workspace, evolution.target(dimension.table()), dimension, systemIds, this::loadOf));
      dimension
          .hierarchies()
          .forEach(tree ->
              hierarchies.add(
                  new HierarchyLoad(
                      workspace, evolution.target(tree.table()), tree, loadOf(dimension))));
    }
    for (Fact fact : project.facts()) {
      facts.put(fact.name(), new FactLoad(workspace, evolution::target, fact, this::loadOf));
    }
    project
        .bridges()
        .forEach(bridge ->
            bridges.add(
                new BridgeLoad(workspace, evolution.target(bridge.table()), bridge, this::loadOf)));
    project
        .aggregates()
        .forEach(aggregate ->
            aggregates.add(
                new AggregateLoad(workspace, evolution.target(aggregate.table()), aggregate)));
    project
        .controls()
        .forEach(control ->
            controls.add(
                new ControlLoad(workspace, evolution.target(control.fact().table()), control)));
    project.tables().stream()
        .filter(table -> table.delivery().staging() == Delivery.Staging.PERSISTENT)
        .forEach(table -> stagingTables.put(table, new StagingTable(workspace, table)));
    if (load().kind() == Load.Kind.RUN) {
      dimensions.values().stream()
          .filter(dimension -> dimension.observer().takesTimesFromAsOf())
          .findFirst()
          .ifPresent(dimension ->
              workspace.requireForwardTime(
                  dimension.dimension().table() + " takes its times from the as-of"));
    }
  }

  /** Has the warehouse get ready for a load that is no mere plan. */
  public void expectPublishing() {
    workspace.changes().expectApplying();
  }

  public Load load() {
    return workspace.load();
  }

  public Findings findings() {
    return workspace.findings();
  }

  public FileLog files() {
    return workspace.files();
  }

  /** The feeds that this load reads files for. */
  public List<Intake> intakes() {
    return allIntakes().stream()
        .filter(intake ->
            load().kind() == Load.Kind.RUN && load().options().includes(intake.feed().table()))
        .toList();
  }

  /** Every feed of the model. */
  public List<Intake> allIntakes() {
    return Stream.of(
            dimensions.values().stream().flatMap(dimension -> dimension.intakes().stream()),
            factsAndPairs().map(FactLoad::intake),
            controls.stream().map(ControlLoad::intake))
        .flatMap(Function.identity())
        .toList();
  }

  /** Keeps the rows that were read from a table whose staging is persistent. */
  public void keepStaged(Extract.Table rows, List<LoadedFile> files) {
    requireNonNull(stagingTables.get(rows.source())).replace(rows, files);
  }

  /** Starts to compare the columns of source tables with those that they had. */
  public SourceColumns sourceColumns() {
    return new SourceColumns(workspace);
  }

  public void adopt(Adoption adoption) {
    loadOf(adoption.dimension()).adopt(adoption);
  }

  /** Sets bad rows aside, and returns what an operator must be asked before the load goes on. */
  @Override
  public List<String> validate() {
    dimensions.values().forEach(dimension -> dimension.observer().validate());
    dimensions.values().forEach(dimension -> dimension.observer().screen(this::lacks));
    factsAndPairs().forEach(FactLoad::validate);
    stopIfScreened();
    return newQuestions();
  }

  private String lacks(String dimension, List<String> key) {
    return requireNonNull(dimensions.get(dimension)).lacks(key);
  }

  private void stopIfScreened() {
    List<Findings.ScreenHit> stops = findings().screens(Screen.Action.STOP);
    if (!stops.isEmpty()) {
      throw new LoadFailure(
          stops.stream().map(hit -> "Stopped by the " + hit.describe()).collect(joining("\n")));
    }
  }

  /** What the screens want to ask, beyond what they have asked before. */
  private List<String> newQuestions() {
    List<Findings.ScreenHit> all = findings().screens(Screen.Action.ASK);
    List<String> questions =
        all.stream().skip(screensHeeded).map(Findings.ScreenHit::describe).toList();
    screensHeeded = all.size();
    return questions;
  }

  /** Works out the changes to dimensions and facts. */
  @Override
  public void merge() {
    dimensions.values().forEach(DimensionLoad::observe);
    factsAndPairs().forEach(fact -> fact.merge(this::lacks));
    stopIfScreened();
    // The model lists a dimension after those that it refers to. Needs go up that order, and keys
    // down.
    List<DimensionLoad> referrersFirst = new ArrayList<>(dimensions.values());
    Collections.reverse(referrersFirst);
    referrersFirst.forEach(dimension -> dimension.survey(demandsOn(dimension)));
    for (DimensionLoad dimension : dimensions.values()) {
      dimension.version(demandsOn(dimension));
      dimension.cover(calendar);
    }
    factsAndPairs().forEach(fact -> fact.key(calendar, audit.orElseThrow()));
    hierarchies.forEach(HierarchyLoad::refresh);
    bridges.forEach(BridgeLoad::refresh);
    audit.ifPresent(AuditDimension::extend);
    if (!findings().screens().isEmpty()) {
      calendar.cover(ErrorEvents.dateKey(workspace), "(select 1 as event)");
    }
    calendar.extend();
    workspace.reportKeyMaps();
  }

  private Stream<FactLoad> factsAndPairs() {
    return Stream.concat(facts.values().stream(), bridges.stream().map(BridgeLoad::pairs));
  }

  private List<Demand> demandsOn(DimensionLoad dimension) {
    return Stream.concat(
            facts.values().stream().flatMap(fact -> fact.demandsOn(dimension).stream()),
            bridges.stream().flatMap(bridge -> bridge.demandsOn(dimension).stream()))
        .toList();
  }

  @Override
  public void aggregate() {
    aggregates.forEach(AggregateLoad::refresh);
  }

  /**
   * Compares the totals that the load would publish with the control totals, and returns what an
   * operator must be asked.
   */
  public List<String> reconcile() {
    noteStaleSources();
    List<String> questions = new ArrayList<>(newQuestions());
    for (ControlLoad control : controls) {
      control
          .compare()
          .ifPresent(difference -> {
            switch (control.control().action()) {
              case WARN -> findings().warn(difference);
              case ASK -> questions.add(difference);
              case STOP -> throw new LoadFailure("Stopped by the " + difference);
            }
          });
    }
    return questions;
  }

  private void noteStaleSources() {
    Map<String, Duration> limits = new LinkedHashMap<>();
    workspace
        .project()
        .tables()
        .forEach(table ->
            Optional.ofNullable(table.delivery().staleAfter())
                .ifPresent(limit -> limits.put(table.source(), limit)));
    if (limits.isEmpty() || load().kind() != Load.Kind.RUN) {
      return;
    }
    files()
        .lastNews()
        .forEach((source, last) ->
            last.filter(asOf ->
                    limits.containsKey(source)
                        && asOf.plus(limits.get(source)).isBefore(load().asOf()))
                .ifPresent(asOf ->
                    findings()
                        .warn(
                            "the source "
                                + source
                                + " is stale: it has brought nothing new since "
                                + workspace.project().format(asOf))));
  }

  /** What the load would do to the tables themselves. */
  public List<String> tableChanges() {
    return workspace.changes().describe();
  }

  /** The statements by which publishing would change rows. */
  public List<String> publishingStatements() {
    return workspace.changes().statements();
  }

  /** A few of the rows behind a count. */
  public Optional<Listing> examples(Tally tally, Count count, int limit) {
    return tally
        .examples(count)
        .map(rows ->
            Listing.of(
                workspace.database(),
                "select * from "
                    + workspace
                        .database()
                        .fetch("(select * from " + rows + " r order by 1 limit 100000)")
                    + " r order by all limit "
                    + limit));
  }

  /**
   * Writes everything in one transaction, which commits only if what was written agrees with what
   * was read.
   */
  @Override
  public void publish() {
    Database database = workspace.database();
    workspace
        .changes()
        .apply(() -> {
          List<Balance> balances =
              Stream.of(
                      dimensions.values().stream().map(DimensionLoad::balances),
                      factsAndPairs().map(fact -> fact.balances()),
                      hierarchies.stream().map(HierarchyLoad::balances),
                      bridges.stream().map(BridgeLoad::balances))
                  .flatMap(Function.identity())
                  .flatMap(List::stream)
                  .toList();
          findings().add(balances);
          String broken =
              balances.stream()
                  .filter(balance -> !balance.holds())
                  .map(balance -> "\n  " + balance.describe())
                  .collect(joining());
          if (!broken.isEmpty()) {
            throw new LoadFailure("What was written does not agree with what was read:" + broken);
          }
          findings().save(database, load().id());
          new LoadLog(database).mark(load().id(), Load.Status.PUBLISHED);
        });
  }

  /** Once the load is published: does what need not be part of its transaction. */
  public void tidy() {
    workspace.changes().tidy();
  }

  private DimensionLoad loadOf(Dimension dimension) {
    return requireNonNull(dimensions.get(dimension.name()));
  }
}
