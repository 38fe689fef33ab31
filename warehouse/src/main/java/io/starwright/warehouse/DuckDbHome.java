package io.starwright.warehouse;

import static io.starwright.warehouse.sql.Sql.literal;
import static io.starwright.warehouse.sql.Sql.quote;

import io.starwright.config.model.WarehouseSettings;
import io.starwright.warehouse.ledger.Ledger;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.DatabaseFailure;
import io.starwright.warehouse.sql.DuckDb;
import io.starwright.warehouse.sql.DuckDbQueries;
import io.starwright.warehouse.sql.Home;
import io.starwright.warehouse.sql.KeyMapCache;
import io.starwright.warehouse.sql.LoadFailure;
import io.starwright.warehouse.sql.UserQueries;
import io.starwright.warehouse.sql.WarehouseInUse;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A DuckDB file. It admits one writer or many readers, so it is held only as long as needed. */
record DuckDbHome(WarehouseSettings settings, Path file) implements Home {

  @Override
  public boolean exists() {
    return Files.exists(file);
  }

  @Override
  public boolean isExclusive() {
    return true;
  }

  /**
   * Closing the channel drops any lock that this process has on the file, so it must not be open.
   */
  @Override
  public boolean isFree() {
    try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
      return channel.tryLock() != null;
    } catch (OverlappingFileLockException held) {
      return false;
    } catch (IOException e) {
      return !exists();
    }
  }

  @Override
  public void requireUsable(Path scratch) {
    try (Database database = openToRead(scratch).database()) {
      Ledger.format().versionOf(database);
    }
  }

  @Override
  public String stamp() {
    return file + " " + file.toFile().lastModified() + " " + file.toFile().length();
  }

  @Override
  public Opened openToWrite(Path scratch, @Nullable KeyMapCache cache) {
    return open(
        scratch,
        database -> {
          if (!exists()) {
            create(database);
          }
          DuckDb.mergeRowGroups(database, false);
          attach(database, DuckDb.Access.WRITE);
        });
  }

  @Override
  public Opened openToRead(Path scratch) {
    return open(
        scratch,
        database -> {
          if (exists()) {
            attach(database, DuckDb.Access.READ);
          } else {
            DuckDb.attachEmpty(database);
            Ledger.format().establish(database);
          }
        });
  }

  private Opened open(Path scratch, Consumer<Database> opening) {
    Database database = DuckDb.inMemory();
    try {
      DuckDb.limitMemory(database, settings.memory(), scratch);
      opening.accept(database);
      return new Attached(this, database);
    } catch (RuntimeException e) {
      database.close();
      throw e;
    }
  }

  private void attach(Database database, DuckDb.Access access) {
    try {
      DuckDb.attach(database, file, access);
    } catch (DatabaseFailure e) {
      throw DuckDb.holder(e)
          .<LoadFailure>map(holder -> new WarehouseInUse(this, holder))
          .orElseGet(() ->
              new LoadFailure("The warehouse " + file + " cannot be opened: " + e.getMessage(), e));
    }
  }

  /**
   * A file that is killed before its header is written cannot be opened, so it is made under
   * another name.
   */
  private void create(Database database) {
    Path fresh = freshFile();
    DuckDb.attach(database, fresh, DuckDb.Access.WRITE);
    DuckDb.detach(database);
    moveIn(fresh);
  }

  private Path freshFile() {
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

  private void moveIn(Path fresh) {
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

  @Override
  public void restore(Path copy, Path scratch) {
    Path fresh = freshFile();
    try {
      Files.move(copy, fresh);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    moveIn(fresh);
  }

  @Override
  public String toString() {
    return file.toString();
  }

  private record Attached(DuckDbHome home, Database database) implements Opened {

    @Override
    public Opened reader() {
      return new Attached(home, DuckDb.connectAgain(database));
    }

    @Override
    public void allowPassingLedger() {
      DuckDb.attachEmpty(database);
    }

    @Override
    public void runHook(String script) {
      useStarSchema();
      try {
        database.transaction(() -> database.runScript(script));
      } finally {
        database.execute("use " + DuckDb.CATALOG + ".main");
      }
    }

    @Override
    public UserQueries forQueries() {
      useStarSchema();
      return new DuckDbQueries(database, home.settings.schema());
    }

    private void useStarSchema() {
      String schema = home.settings.schema();
      if (database.hasRows(
          "duckdb_schemas()",
          "database_name = current_database() and schema_name = " + literal(schema))) {
        database.execute("use " + DuckDb.CATALOG + "." + quote(schema));
      }
    }

    @Override
    public void copyTo(Path file) {
      DuckDb.copyTo(database, file);
    }

    /** Writes the file anew, so that no freed block keeps a value that was erased. */
    @Override
    public void compact() {
      Path fresh = home.freshFile();
      copyTo(fresh);
      database.execute("checkpoint");
      DuckDb.detach(database);
      home.moveIn(fresh);
      Warehouse.patiently(
          home.settings.patience(),
          message -> {},
          () -> {
            home.attach(database, DuckDb.Access.WRITE);
            return this;
          });
    }
  }
}
