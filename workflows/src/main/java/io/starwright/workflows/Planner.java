package io.starwright.workflows;

import static java.util.Objects.requireNonNullElse;

import io.starwright.config.model.Place;
import io.starwright.config.model.Project;
import io.starwright.routes.ActiveLoad;
import io.starwright.routes.Routes;
import io.starwright.routes.files.Disk;
import io.starwright.routes.files.Manifest;
import io.starwright.routes.progress.Progress;
import io.starwright.warehouse.StarLoad;
import io.starwright.warehouse.Warehouse;
import io.starwright.warehouse.ledger.Count;
import io.starwright.warehouse.ledger.Findings;
import io.starwright.warehouse.ledger.Load;
import io.starwright.warehouse.ledger.LoadLog;
import io.starwright.warehouse.ledger.LoadOptions;
import io.starwright.warehouse.ledger.Tally;
import io.starwright.warehouse.sql.Listing;
import io.starwright.warehouse.sql.LoadFailure;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Does the work of a load up to the point of publishing, on a warehouse that is open for reading
 * only.
 */
public final class Planner {

  private static final int SAMPLES = 3;

  /** A few of the rows behind one count of one table. */
  public record Sample(String table, Count count, long rows, Listing listing) {}

  /** The statements of one step, in the order in which they ran. */
  public record Step(String name, List<String> statements) {}

  /**
   * What a load would do.
   *
   * @param questions what it would ask an operator
   * @param failure why it would fail, if it would
   */
  public record Plan(
      Load load,
      Findings findings,
      List<String> tableChanges,
      List<Sample> samples,
      List<String> questions,
      List<Step> steps,
      @Nullable Throwable failure) {}

  private Planner() {}

  public static Plan plan(
      Project project,
      Load.Kind kind,
      @Nullable Instant asOf,
      LoadOptions options,
      Progress progress) {
    Map<String, String> own =
        project.tables().stream().anyMatch(table -> table.place() instanceof Place.Route)
            ? Flow.of(project).routes()
            : Map.of();
    Path scratch;
    try {
      scratch = Files.createTempDirectory("starwright-plan");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    CompletableFuture<Routes> starting =
        CompletableFuture.supplyAsync(
            () -> Routes.forLoads(own), task -> new Thread(task, "start-camel").start());
    try (Warehouse warehouse = Warehouse.openToRead(project, scratch, progress::notice);
        Routes routes = starting.join()) {
      LoadLog loads = warehouse.requireLedger().loads();
      Load load = next(project, loads, kind, asOf, options);
      return plan(
          new ActiveLoad(
              project,
              warehouse,
              load,
              ActiveLoad.Purpose.PLAN,
              scratch,
              progress,
              null,
              () -> false),
          routes);
    } finally {
      Disk.delete(scratch);
    }
  }

  private static Plan plan(ActiveLoad active, Routes routes) {
    List<Step> steps = new ArrayList<>();
    List<String> questions = new ArrayList<>();
    for (String name : List.of("extract", "validate", "load", "aggregate", "reconcile")) {
      Step step = new Step(name, new ArrayList<>());
      steps.add(step);
      active.warehouse().onStatement(statement -> step.statements().add(statement.sql()));
      if (!routes.call("direct:" + name, active)) {
        return new Plan(
            active.load(),
            active.findings(),
            List.of(),
            List.of(),
            questions,
            steps,
            active.failure().orElseThrow());
      }
      questions.addAll(active.questions());
    }
    active.warehouse().onStatement(statement -> {});
    StarLoad star = active.star();
    steps.add(new Step("publish", star.publishingStatements()));
    List<Sample> samples = new ArrayList<>();
    for (Tally tally : star.findings().tallies()) {
      for (Count count : Count.values()) {
        star.examples(tally, count, SAMPLES)
            .filter(listing -> !listing.rows().isEmpty())
            .ifPresent(listing ->
                samples.add(new Sample(tally.label(), count, tally.get(count), listing)));
      }
    }
    return new Plan(
        active.load(), star.findings(), star.tableChanges(), samples, questions, steps, null);
  }

  /**
   * The load that would start next. One that reads nothing must not stand in the way of a later
   * one's as-of.
   */
  static Load next(
      Project project, LoadLog loads, Load.Kind kind, @Nullable Instant asOf, LoadOptions options) {
    return loads.next(
        kind,
        kind == Load.Kind.RUN
            ? asOf(project, loads, asOf, options)
            : loads.newestPublished().map(Load::asOf).orElse(Instant.EPOCH),
        options);
  }

  /**
   * The as-of that was given; else that of the load to replay, which must have been undone and
   * kept; else now.
   */
  private static Instant asOf(
      Project project, LoadLog loads, @Nullable Instant given, LoadOptions options) {
    Integer replayed = options.replays();
    if (replayed == null) {
      return requireNonNullElse(given, Instant.now());
    }
    Load undone =
        loads
            .find(replayed)
            .filter(load ->
                load.status() == Load.Status.UNDONE && Manifest.of(project, replayed).isPresent())
            .orElseThrow(() ->
                new LoadFailure(
                    "Load "
                        + replayed
                        + " cannot be replayed: that takes an undone load whose files are kept."
                        + " See: starwright files"));
    return requireNonNullElse(given, undone.asOf());
  }
}
