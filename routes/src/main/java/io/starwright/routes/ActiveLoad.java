package io.starwright.routes;

import static java.util.Objects.requireNonNullElse;

import io.starwright.config.model.Project;
import io.starwright.config.model.SourceTable;
import io.starwright.routes.extract.Discovery;
import io.starwright.routes.extract.Extraction;
import io.starwright.routes.files.Failures;
import io.starwright.routes.files.Manifest;
import io.starwright.routes.files.Shelf;
import io.starwright.routes.files.SourceFile;
import io.starwright.routes.format.Appetite;
import io.starwright.routes.progress.Progress;
import io.starwright.routes.source.CachedLookups;
import io.starwright.routes.source.Landing;
import io.starwright.warehouse.StarLoad;
import io.starwright.warehouse.Warehouse;
import io.starwright.warehouse.dimension.Adoption;
import io.starwright.warehouse.ledger.Findings;
import io.starwright.warehouse.ledger.Load;
import io.starwright.warehouse.ledger.Position;
import io.starwright.warehouse.sql.LoadFailure;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.apache.camel.CamelContext;
import org.jspecify.annotations.Nullable;

/**
 * A load that this process is working on. It is the body of the messages that the routes pass on.
 */
public final class ActiveLoad {

  /**
   * How far the work in memory has come. After a wait or a crash it is done again, from the kept
   * files.
   */
  enum Stage {
    NEW,
    EXTRACTED,
    VALIDATED,
    MERGED,
    AGGREGATED,
    RECONCILED
  }

  /** Whether a load is meant to be published, or only looked at. */
  public enum Purpose {
    PUBLISH,
    PLAN
  }

  private final Project project;
  private final Warehouse warehouse;
  private final Load load;
  private final Purpose purpose;
  private final Path scratch;
  private final Progress progress;
  private final @Nullable Adoption adoption;
  private final BooleanSupplier cancelled;
  private final List<String> remarks = new ArrayList<>();
  private @Nullable StarLoad star;
  private @Nullable Shelf shelf;
  private Stage stage = Stage.NEW;
  private List<String> questions = List.of();
  private @Nullable Throwable failure;
  private boolean isAborted;

  /**
   * Takes up a load.
   *
   * @param scratch a folder for files that the load needs only while it runs
   */
  public ActiveLoad(
      Project project,
      Warehouse warehouse,
      Load load,
      Purpose purpose,
      Path scratch,
      Progress progress,
      @Nullable Adoption adoption,
      BooleanSupplier cancelled) {
    this.cancelled = cancelled;
    this.project = project;
    this.warehouse = warehouse;
    this.load = load;
    this.purpose = purpose;
    this.scratch = scratch;
    this.progress = progress;
    this.adoption = adoption;
  }

  public Project project() {
    return project;
  }

  public Warehouse warehouse() {
    return warehouse;
  }

  public Load load() {
    return load;
  }

  public Progress progress() {
    return progress;
  }

  public StarLoad star() {
    if (star == null) {
      star =
          warehouse.start(
              project, load, new CachedLookups(project, progress, this::requireNotCancelled));
      if (purpose == Purpose.PUBLISH) {
        star.expectPublishing();
      }
      if (adoption != null) {
        star.adopt(adoption);
      }
    }
    return star;
  }

  void tidy() {
    Optional.ofNullable(star).ifPresent(StarLoad::tidy);
  }

  /** What the load has met; nothing if it failed before it had begun. */
  public Findings findings() {
    return star == null ? new Findings() : star.findings();
  }

  /** What the last check wants an operator to decide. */
  public List<String> questions() {
    return questions;
  }

  /** What happened around the load, such as to its mail. */
  public List<String> remarks() {
    return remarks;
  }

  public Optional<Throwable> failure() {
    return Optional.ofNullable(failure);
  }

  /** Records why the load cannot go on. The first cause counts. */
  public void fail(Throwable cause) {
    failure =
        requireNonNullElse(
            failure,
            cancelled.getAsBoolean() ? new LoadFailure("The load was interrupted.", cause) : cause);
  }

  /** Records an operator's no. Whatever way the process then takes, it cannot publish. */
  public void abort() {
    isAborted = true;
    fail(
        new LoadFailure(
            "An operator aborted the load. It had waited because of:\n" + load.question()));
  }

  /** Whether a person has ended it, by an abort or an interrupt. */
  public boolean isCalledOff() {
    return isAborted || cancelled.getAsBoolean();
  }

  /** Work outside the database must look for itself whether the load was interrupted. */
  void requireNotCancelled() {
    if (cancelled.getAsBoolean()) {
      throw new LoadFailure("Cancelled.");
    }
  }

  /** Fails again if an earlier step has, whatever way the process has taken since. */
  void requireNoFailure() {
    if (failure != null) {
      throw new LoadFailure(Failures.describe(failure), failure);
    }
  }

  boolean hasReached(Stage wanted) {
    return stage.compareTo(wanted) >= 0;
  }

  void reach(Stage next, List<String> toAsk) {
    stage = next;
    questions = toAsk;
  }

  /** A plan keeps its copies to itself, so that it leaves no trace. */
  Shelf shelf() {
    if (shelf == null) {
      shelf =
          purpose == Purpose.PLAN && load.options().replays() == null
              ? Shelf.of(project, scratch.resolve("extracts"))
              : Shelf.of(project);
    }
    return shelf;
  }

  Extraction startExtraction(CamelContext camel) {
    Integer replayed = load.options().replays();
    Optional<Manifest> own =
        purpose == Purpose.PLAN ? Optional.empty() : Manifest.of(project, load.id());
    Supplier<Landing> landing =
        () -> {
          Map<SourceTable, List<Optional<Position>>> positions = Discovery.positions(star());
          return new Landing(
              new Landing.Context(
                  project,
                  load.asOf(),
                  purpose == Purpose.PLAN,
                  scratch,
                  progress,
                  this::requireNotCancelled,
                  table -> positions.getOrDefault(table, List.of()),
                  table -> Appetite.of(project, table),
                  camel,
                  uri -> Exchanges.ask(camel, uri, this)),
              shelf());
        };
    return new Extraction(
        project,
        star(),
        shelf(),
        scratch,
        new Discovery(
            project,
            warehouse.snapshots(),
            star(),
            shelf(),
            warehouse.upkeep().heldFiles(),
            own.or(() -> replayed == null ? Optional.empty() : Manifest.of(project, replayed)),
            landing,
            this::requireNotCancelled));
  }

  /** Decides which files are read, and records all that was found. */
  void keep(Extraction extraction) {
    Manifest manifest = extraction.select();
    if (purpose == Purpose.PUBLISH) {
      warehouse
          .snapshots()
          .ifPresent(snapshots ->
              manifest.readFiles().stream()
                  .filter(SourceFile::isSnapshot)
                  .forEach(file -> snapshots.keep(file.checksum())));
      manifest.save(project, load.id());
      extraction.discovery().remember();
    }
  }
}
