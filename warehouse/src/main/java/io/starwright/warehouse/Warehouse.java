package io.starwright.warehouse;

import static java.util.stream.Collectors.toMap;

import io.starwright.config.model.Dimension;
import io.starwright.config.model.Fact;
import io.starwright.config.model.Project;
import io.starwright.config.model.Snippet;
import io.starwright.config.model.WarehouseSettings;
import io.starwright.warehouse.audit.Explanation;
import io.starwright.warehouse.audit.MemberSearch;
import io.starwright.warehouse.change.TableVersions;
import io.starwright.warehouse.decision.Decisions;
import io.starwright.warehouse.dictionary.Annotator;
import io.starwright.warehouse.dictionary.Dictionary;
import io.starwright.warehouse.dimension.Adoption;
import io.starwright.warehouse.downstream.StarCopy;
import io.starwright.warehouse.ledger.Attention;
import io.starwright.warehouse.ledger.Findings;
import io.starwright.warehouse.ledger.Ledger;
import io.starwright.warehouse.ledger.Load;
import io.starwright.warehouse.ledger.LoadLog;
import io.starwright.warehouse.ledger.Lookups;
import io.starwright.warehouse.ledger.StoredFormat;
import io.starwright.warehouse.ledger.Workspace;
import io.starwright.warehouse.overview.ErrorEvent;
import io.starwright.warehouse.overview.Mirror;
import io.starwright.warehouse.overview.Overview;
import io.starwright.warehouse.overview.Sheet;
import io.starwright.warehouse.overview.Slice;
import io.starwright.warehouse.postgres.PostgresHome;
import io.starwright.warehouse.query.Queries;
import io.starwright.warehouse.sizing.Sizing;
import io.starwright.warehouse.sizing.SourceVolume;
import io.starwright.warehouse.sql.Catalog;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.DatabaseFailure;
import io.starwright.warehouse.sql.DuckDb;
import io.starwright.warehouse.sql.Home;
import io.starwright.warehouse.sql.KeyMapCache;
import io.starwright.warehouse.sql.LoadFailure;
import io.starwright.warehouse.sql.Snapshots;
import io.starwright.warehouse.sql.SqlColumn;
import io.starwright.warehouse.sql.WarehouseInUse;
import io.starwright.warehouse.trino.TrinoHome;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An open warehouse. */
public final class Warehouse implements AutoCloseable {

  private static final Duration RETRY_EVERY = Duration.ofMillis(200);

  private final Project project;
  private final Home.Opened opened;
  private final Database database;

  private Warehouse(Project project, Home.Opened opened) {
    this.project = project;
    this.opened = opened;
    this.database = opened.database();
  }

  /** Gets on with what every opening needs, while the caller reads its model. */
  public static void expectOpening() {
    DuckDb.loadAhead();
  }

  public static Home homeOf(Project project) {
    WarehouseSettings settings = project.warehouse();
    if (settings.engine() instanceof WarehouseSettings.Trino trino) {
      return new TrinoHome(settings, trino, new PostgresHome(settings, trino.ledger()));
    }
    return settings.engine() instanceof WarehouseSettings.PostgreSql server
        ? new PostgresHome(settings, server)
        : new DuckDbHome(settings, ((WarehouseSettings.DuckDbFile) settings.engine()).file());
  }

  /**
   * Opens the warehouse to change it, and makes or migrates it if need be.
   *
   * @param cache null if nothing is kept from one load to the next
   * @param waiting is told, once, if another program holds it
   */
  public static Warehouse open(
      Project project, Path scratch, @Nullable KeyMapCache cache, Consumer<String> waiting) {
    return checked(
        project,
        patiently(
            project.warehouse().patience(),
            waiting,
            () -> homeOf(project).openToWrite(scratch, cache)),
        Ledger.format()::establish);
  }

  /** Opens the warehouse so that nothing can change it. One that does not exist yet opens empty. */
  public static Warehouse openToRead(Project project, Path scratch, Consumer<String> waiting) {
    return openToRead(project, scratch, project.warehouse().patience(), waiting);
  }

  /** The same, for a caller that cannot wait as long as the model allows. */
  public static Warehouse openToRead(
      Project project, Path scratch, Duration patience, Consumer<String> waiting) {
    return checked(
        project,
        patiently(patience, waiting, () -> homeOf(project).openToRead(scratch)),
        Ledger.format()::versionOf);
  }

  private static Warehouse checked(Project project, Home.Opened opened, Consumer<Database> check) {
    try {
      check.accept(opened.database());
      return new Warehouse(project, opened);
    } catch (RuntimeException e) {
      opened.database().close();
      throw e;
    }
  }

  static <T> T patiently(Duration patience, Consumer<String> waiting, Supplier<T> attempt) {
    long deadline = System.nanoTime() + patience.toNanos();
    for (boolean first = true; ; first = false) {
      try {
        return attempt.get();
      } catch (WarehouseInUse e) {
        if (System.nanoTime() > deadline) {
          throw e;
        }
        if (first) {
          waiting.accept(
              "Waiting up to "
                  + patience.toSeconds()
                  + " s for "
                  + e.holder()
                  + " to let go of the warehouse.");
        }
        LockSupport.parkNanos(RETRY_EVERY.toNanos());
      }
    }
  }

  /** For reading: stands an empty warehouse in for one that Starwright has not loaded yet. */
  public Warehouse requireLedger() {
    StoredFormat format = Ledger.format();
    int version = format.versionOf(database);
    if (version == 0) {
      opened.allowPassingLedger();
      format.establish(database);
    } else if (version < format.version()) {
      throw new LoadFailure(
          "The warehouse has stored format " + version + ". Run a load first, which migrates it.");
    }
    return this;
  }

  /** For a reader: whether a load is marked as running, and no writer is there to run it. */
  public boolean hasKilledLoad() {
    try (Home home = homeOf(project)) {
      return !loads().with(Load.Status.RUNNING).isEmpty() && (home.isExclusive() || home.isFree());
    }
  }

  /** Empty if it cannot read a source by itself. */
  public Optional<Snapshots> snapshots() {
    return database.snapshots();
  }

  public LoadLog loads() {
    return new LoadLog(database);
  }

  /** Starts the work of a load, under the model that it began with. */
  public StarLoad start(Project model, Load load, Lookups lookups) {
    return new StarLoad(new Workspace(database, model, load, lookups));
  }

  public void save(Findings findings, int loadId) {
    database.transaction(() -> findings.save(database, loadId));
  }

  public Attention attention(int loadId) {
    return new Attention(database, project, loadId);
  }

  /** Takes the way to read the text of a model that the warehouse has kept. */
  public Decisions decisions(Function<String, Project> models, Lookups lookups) {
    return new Decisions(database, models, lookups, StarLoad::new);
  }

  public Overview overview() {
    return new Overview(database, project, Sheet::fromLedger);
  }

  public void copyTo(Mirror mirror) {
    mirror.refresh(database);
  }

  /** See {@link ErrorEvent#list}. */
  public Slice.Of<ErrorEvent> errorEvents(String table, String screen, int loadId, Slice slice) {
    return ErrorEvent.list(database, table, screen, loadId, slice);
  }

  /** The columns of each table in the star's schema, by its name. */
  public Map<String, List<SqlColumn>> starColumns() {
    return database.catalog().tables().values().stream()
        .filter(table -> table.name().schema().equalsIgnoreCase(project.warehouse().schema()))
        .collect(toMap(table -> table.name().name(), Catalog.Entry::columns));
  }

  /** Counts and samples the star, which takes about as long as a query over each table. */
  public Sizing sizing(Dictionary dictionary) {
    return Sizing.measure(database, project, dictionary);
  }

  public Map<String, SourceVolume> sourceVolumes() {
    return SourceVolume.measure(database, project);
  }

  public MemberSearch members(Dimension dimension) {
    return new MemberSearch(database, project, dimension);
  }

  /**
   * Another connection, for another thread, which sees only what is published. It must close before
   * this one.
   */
  public Warehouse reader() {
    return new Warehouse(project, opened.reader());
  }

  public TableVersions versions() {
    return new TableVersions(database);
  }

  public StarCopy star() {
    return new StarCopy(database);
  }

  public Upkeep upkeep() {
    return new Upkeep(database, project);
  }

  /**
   * Runs a model's {@code after} hooks, then other chores, then retention. The load is published,
   * so a failure is only a warning.
   */
  public void afterPublishing(Project model, Findings findings, int loadId, List<Runnable> others) {
    List<Runnable> chores = new ArrayList<>();
    chores.add(new Annotator(database, model)::annotate);
    model.hooks().after().forEach(hook -> chores.add(() -> runHook(hook)));
    chores.addAll(others);
    chores.add(upkeep()::prune);
    chores.add(database.catalog()::expireSnapshots);
    chores.add(() -> database.catalog().reclaimRoom(loadId));
    int notes = findings.notes().size();
    for (Runnable chore : chores) {
      try {
        chore.run();
      } catch (LoadFailure e) {
        findings.warn("after publishing: " + e.getMessage());
      } catch (UncheckedIOException e) {
        findings.warn("after publishing: " + e.getCause());
      }
    }
    if (findings.notes().size() > notes) {
      save(findings, loadId);
    }
  }

  /** Runs one of the model's hooks, as a transaction of its own. */
  public void runHook(Snippet hook) {
    try {
      opened.runHook(hook.sql());
    } catch (DatabaseFailure e) {
      throw new LoadFailure(
          "The hook at " + project.text().place(hook.line()) + " failed: " + e.getMessage(), e);
    }
  }

  /** Gives a reader over to a user's query. Nothing else can be done afterwards. */
  public Queries queries() {
    return new Queries(database, opened.forQueries(), project);
  }

  public List<Adoption.Flaw> inspect(Adoption adoption) {
    return adoption.inspect(database);
  }

  public Explanation explain(Dimension dimension, List<String> key) {
    return Explanation.ofMember(database, project, dimension, key);
  }

  public Explanation recordsOf(Dimension dimension, List<String> key) {
    return Explanation.ofRecords(database, dimension, key);
  }

  public Explanation explain(Fact fact, List<String> key) {
    return Explanation.ofFact(database, fact, key);
  }

  /** Writes a whole and compact copy of the warehouse to a new file. */
  public void copyTo(Path file) {
    opened.copyTo(file);
  }

  /** Gives up what is left of the values that were erased. */
  public void compact() {
    opened.compact();
  }

  /** Fails unless a file is a warehouse that this Starwright can open. */
  public static void requireSound(Path file) {
    try (Database database = DuckDb.inMemory()) {
      DuckDb.attach(database, file, DuckDb.Access.READ);
      Ledger.format().versionOf(database);
    }
  }

  /** Puts a {@linkplain #copyTo(Path) copy} in the place of a warehouse that is closed. */
  public static void restore(Project project, Path copy, Path scratch) {
    patiently(
        project.warehouse().patience(),
        message -> {},
        () -> {
          homeOf(project).restore(copy, scratch);
          return copy;
        });
  }

  public void onStatement(Consumer<Database.Executed> listener) {
    database.onStatement(listener);
  }

  /** From another thread: makes the work under way fail soon. */
  public void cancel() {
    database.cancel();
  }

  /** Lets statements run again after {@link #cancel}, so that the failure can be recorded. */
  public void resume() {
    database.resume();
  }

  @Override
  public void close() {
    database.close();
  }
}
