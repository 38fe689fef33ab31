package io.starwright.warehouse;

import static io.starwright.warehouse.sql.Sql.literal;
import static io.starwright.warehouse.sql.Sql.quote;

import io.starwright.config.model.Dimension;
import io.starwright.config.model.Fact;
import io.starwright.config.model.Project;
import io.starwright.config.model.Snippet;
import io.starwright.config.model.WarehouseSettings;
import io.starwright.warehouse.audit.Explanation;
import io.starwright.warehouse.audit.MemberSearch;
import io.starwright.warehouse.decision.Decisions;
import io.starwright.warehouse.dimension.Adoption;
import io.starwright.warehouse.ledger.Attention;
import io.starwright.warehouse.ledger.Findings;
import io.starwright.warehouse.ledger.Ledger;
import io.starwright.warehouse.ledger.Load;
import io.starwright.warehouse.ledger.LoadLog;
import io.starwright.warehouse.ledger.Lookups;
import io.starwright.warehouse.ledger.StoredFormat;
import io.starwright.warehouse.ledger.Workspace;
import io.starwright.warehouse.overview.Mirror;
import io.starwright.warehouse.overview.Overview;
import io.starwright.warehouse.overview.Sheet;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.DatabaseFailure;
import io.starwright.warehouse.sql.DuckDb;
import io.starwright.warehouse.sql.Listing;
import io.starwright.warehouse.sql.LoadFailure;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * An open warehouse. A DuckDB file admits one writer or many readers, so it is held only as long as
 * needed.
 */
public final class Warehouse implements AutoCloseable {

  private static final Duration RETRY_EVERY = Duration.ofMillis(100);

  private final Project project;
  private final Database database;

  private Warehouse(Project project, Database database) {
    this.project = project;
    this.database = database;
  }

  /**
   * Opens the warehouse to change it, and makes or migrates it if need be.
   *
   * @param waiting is told, once, if another program holds the file
   */
  public static Warehouse open(Project project, Path scratch, Consumer<String> waiting) {
    return opened(
        project,
        scratch,
        warehouse -> {
          if (!Files.exists(project.warehouse().file())) {
            warehouse.create();
          }
          warehouse.attach(DuckDb.Access.WRITE, project.warehouse().patience(), waiting);
          Ledger.format().establish(warehouse.database);
        });
  }

  /** Opens the warehouse so that nothing can change it. One that does not exist yet opens empty. */
  public static Warehouse openToRead(Project project, Path scratch, Consumer<String> waiting) {
    return openToRead(project, scratch, project.warehouse().patience(), waiting);
  }

  /** The same, for a caller that cannot wait as long as the model allows. */
  public static Warehouse openToRead(
      Project project, Path scratch, Duration patience, Consumer<String> waiting) {
    return opened(
        project,
        scratch,
        warehouse -> {
          if (Files.exists(project.warehouse().file())) {
            warehouse.attach(DuckDb.Access.READ, patience, waiting);
            Ledger.format().versionOf(warehouse.database);
          } else {
            warehouse.requireLedger();
          }
        });
  }

  private static Warehouse opened(Project project, Path scratch, Consumer<Warehouse> opening) {
    Warehouse warehouse = new Warehouse(project, DuckDb.inMemory());
    try {
      DuckDb.limitMemory(warehouse.database, project.warehouse().memory(), scratch);
      opening.accept(warehouse);
      return warehouse;
    } catch (RuntimeException e) {
      warehouse.close();
      throw e;
    }
  }

  /** For reading: stands an empty warehouse in for one that Starwright has not loaded yet. */
  public Warehouse requireLedger() {
    StoredFormat format = Ledger.format();
    int version = format.versionOf(database);
    if (version == 0) {
      DuckDb.attachEmpty(database);
      format.establish(database);
    } else if (version < format.version()) {
      throw new LoadFailure(
          "The warehouse has stored format " + version + ". Run a load first, which migrates it.");
    }
    return this;
  }

  /**
   * A file that is killed before its header is written cannot be opened, so it is made under
   * another name.
   */
  private void create() {
    Path fresh = freshFile(project);
    DuckDb.attach(database, fresh, DuckDb.Access.WRITE);
    DuckDb.detach(database);
    moveIn(project, fresh);
  }

  private static Path freshFile(Project project) {
    Path file = project.warehouse().file();
    Path fresh = file.resolveSibling(file.getFileName() + ".new");
    try {
      Files.createDirectories(file.getParent());
      Files.deleteIfExists(fresh);
      Files.deleteIfExists(logOf(fresh));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return fresh;
  }

  private static void moveIn(Project project, Path fresh) {
    Path file = project.warehouse().file();
    try {
      Files.deleteIfExists(logOf(file));
      Files.move(fresh, file, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Path logOf(Path file) {
    return file.resolveSibling(file.getFileName() + ".wal");
  }

  private void attach(DuckDb.Access access, Duration patience, Consumer<String> waiting) {
    WarehouseSettings settings = project.warehouse();
    long deadline = System.nanoTime() + patience.toNanos();
    for (boolean first = true; ; first = false) {
      try {
        DuckDb.attach(database, settings.file(), access);
        return;
      } catch (DatabaseFailure e) {
        String holder =
            DuckDb.holder(e)
                .orElseThrow(
                    () ->
                        new LoadFailure(
                            "The warehouse "
                                + settings.file()
                                + " cannot be opened: "
                                + e.getMessage(),
                            e));
        if (System.nanoTime() > deadline) {
          throw new WarehouseInUse(settings.file(), holder, e);
        }
        if (first) {
          waiting.accept(
              "Waiting up to "
                  + patience.toSeconds()
                  + " s for "
                  + holder
                  + " to let go of the warehouse.");
        }
        LockSupport.parkNanos(RETRY_EVERY.toNanos());
      }
    }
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

  public MemberSearch members(Dimension dimension) {
    return new MemberSearch(database, project, dimension);
  }

  /**
   * Another connection, for another thread, which sees only what is published. It must close before
   * this one.
   */
  public Warehouse reader() {
    return new Warehouse(project, DuckDb.connectAgain(database));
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
    model.hooks().after().forEach(hook -> chores.add(() -> runHook(hook)));
    chores.addAll(others);
    chores.add(upkeep()::prune);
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
    useStarSchema();
    try {
      database.transaction(() -> database.runScript(hook.sql()));
    } catch (DatabaseFailure e) {
      throw new LoadFailure(
          "The hook at " + Project.FILE_NAME + ":" + hook.line() + " failed: " + e.getMessage(), e);
    } finally {
      database.execute("use " + DuckDb.CATALOG + ".main");
    }
  }

  /**
   * Runs a user's query, which can reach no file but the warehouse. Nothing else can be done
   * afterwards.
   */
  public long query(String query, Listing.Sink sink) {
    useStarSchema();
    DuckDb.confine(database);
    try {
      return Listing.stream(database, query, sink);
    } catch (DatabaseFailure e) {
      throw e.getMessage().contains("read-only mode")
          ? new LoadFailure("A query is read-only, and this one would change the warehouse.", e)
          : e;
    }
  }

  /** Lets a user's SQL name the star's tables without their schema. */
  private void useStarSchema() {
    if (database.hasRows(
        "duckdb_schemas()",
        "database_name = current_database() and schema_name = "
            + literal(project.warehouse().schema()))) {
      database.execute("use " + DuckDb.CATALOG + "." + quote(project.warehouse().schema()));
    }
  }

  public List<Adoption.Flaw> inspect(Adoption adoption) {
    return adoption.inspect(database);
  }

  public Explanation explain(Dimension dimension, List<String> key) {
    return Explanation.ofMember(database, project, dimension, key);
  }

  public Explanation explain(Fact fact, List<String> key) {
    return Explanation.ofFact(database, fact, key);
  }

  /** Writes a whole and compact copy of the warehouse to a new file. */
  public void copyTo(Path file) {
    DuckDb.copyTo(database, file);
  }

  /** Writes the file anew, so that no freed block keeps a value that was erased. */
  public void compact() {
    Path fresh = freshFile(project);
    copyTo(fresh);
    database.execute("checkpoint");
    DuckDb.detach(database);
    moveIn(project, fresh);
    attach(DuckDb.Access.WRITE, project.warehouse().patience(), message -> {});
  }

  /** Fails unless a file is a warehouse that this Starwright can open. */
  public static void requireSound(Path file) {
    try (Database database = DuckDb.inMemory()) {
      DuckDb.attach(database, file, DuckDb.Access.READ);
      Ledger.format().versionOf(database);
    }
  }

  /** Puts another file in the place of a warehouse that is closed. */
  public static void replaceFile(Project project, Path other) {
    Path fresh = freshFile(project);
    try {
      Files.move(other, fresh);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    moveIn(project, fresh);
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
