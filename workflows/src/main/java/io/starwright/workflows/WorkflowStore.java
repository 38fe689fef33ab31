package io.starwright.workflows;

import io.starwright.config.model.Link;
import io.starwright.config.model.Project;
import io.starwright.config.model.WarehouseSettings;
import io.starwright.routes.files.Disk;
import io.starwright.warehouse.postgres.WorkflowSchema;
import io.starwright.warehouse.sql.LoadFailure;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;
import javax.sql.DataSource;
import org.h2.jdbcx.JdbcConnectionPool;
import org.jspecify.annotations.Nullable;

/**
 * The database that Flowable keeps its processes and tasks in.
 *
 * @param schema null for the database's default
 * @param created is run once Flowable has made its tables
 */
record WorkflowStore(DataSource source, @Nullable String schema, Runnable created, Runnable closing)
    implements AutoCloseable {

  static final String FOLDER = "workflows";
  static final String FILE = "store.mv.db";

  /** It is written last, so a store whose creation was cut short is made again. */
  static final String MARK = "created";

  static WorkflowStore of(Project project) {
    return server(project)
        .map(server -> inWarehouse(server.link()))
        .orElseGet(() -> inFolder(project.stateFolder().resolve(FOLDER)));
  }

  /** Whether there may be tasks to look at. */
  static boolean mayExist(Project project) {
    return server(project).isPresent() || Files.exists(project.stateFolder().resolve(FOLDER));
  }

  private static Optional<WarehouseSettings.PostgreSql> server(Project project) {
    return project
        .warehouse()
        .ledgerServer()
        .filter(server -> server.holdsWorkflows() || project.operations().cluster() != null);
  }

  private static WorkflowStore inWarehouse(Link link) {
    // Flowable looks for its tables by their names in lower case, which it gets wrong where I is
    // not the capital of i.
    if (!"I".toLowerCase(Locale.getDefault()).equals("i")) {
      Locale.setDefault(Locale.ROOT);
    }
    StorePool pool = new StorePool(link);
    return new WorkflowStore(pool.source(), WorkflowSchema.NAME, () -> {}, pool::close);
  }

  static WorkflowStore inFolder(Path folder) {
    if (folder.toString().contains(";")) {
      throw new LoadFailure(
          "The project's path has a semicolon, which the workflow store cannot work with. Rename"
              + " the folder.");
    }
    Path mark = folder.resolve(MARK);
    boolean isNew = !Files.exists(mark);
    if (isNew) {
      Disk.delete(folder);
      BlankStore.copyTo(folder);
    }
    // Without WRITE_DELAY=0, H2 loses committed work when the process is killed.
    JdbcConnectionPool pool =
        JdbcConnectionPool.create(
            "jdbc:h2:file:"
                + folder.resolve("store")
                + ";WRITE_DELAY=0;DB_CLOSE_ON_EXIT=FALSE;TRACE_LEVEL_FILE=0;MAX_COMPACT_TIME=10",
            "",
            "");
    return new WorkflowStore(
        pool, null, isNew ? () -> Disk.write(mark, "") : () -> {}, pool::dispose);
  }

  @Override
  public void close() {
    closing.run();
  }
}
