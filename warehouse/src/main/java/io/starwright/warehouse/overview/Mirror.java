package io.starwright.warehouse.overview;

import static io.starwright.warehouse.sql.Sql.each;

import io.starwright.config.model.Project;
import io.starwright.warehouse.ledger.Checksums;
import io.starwright.warehouse.ledger.Ledger;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.DatabaseFailure;
import io.starwright.warehouse.sql.DuckDb;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A copy of all {@link Sheet}s in a file of its own, so that people can look at them while a load
 * or another program holds the warehouse. It is never the record of anything. Any number of threads
 * may read it.
 */
public final class Mirror implements AutoCloseable {
  private final Path file;
  private final ReentrantReadWriteLock lock = new ReentrantReadWriteLock();
  private Database database;
  private @Nullable Instant taken;

  /** Opens the copy that was last taken, if there is one. */
  public Mirror(Path ownFolder) {
    // A copy that another release has taken may have other columns.
    this.file =
        folderIn(ownFolder)
            .resolve(
                Checksums.of(
                        each(List.of(Sheet.values()), Sheet::fromLedger)
                            + Ledger.format().creation())
                    + ".duckdb");
    this.database = open();
  }

  public static Path folderIn(Path ownFolder) {
    return ownFolder.resolve("mirror");
  }

  private Database open() {
    Database opened = DuckDb.inMemory();
    taken = null;
    try {
      DuckDb.attach(opened, file, DuckDb.Access.READ);
      taken = Instant.ofEpochMilli(file.toFile().lastModified());
    } catch (DatabaseFailure absentOrDamaged) {
      DuckDb.attachEmpty(opened);
      Ledger.format().establish(opened);
      copy(opened, DuckDb.CATALOG);
    }
    return opened;
  }

  private static void copy(Database ledger, String catalog) {
    for (Sheet sheet : Sheet.values()) {
      ledger
          .workArea()
          .execute(
              "create table "
                  + catalog
                  + ".main."
                  + sheet.fromMirror()
                  + " as select * from "
                  + ledger.fetch(sheet.fromLedger())
                  + " s");
    }
  }

  /** Takes a new copy. */
  public synchronized void refresh(Database ledger) {
    Path fresh = file.resolveSibling("new.duckdb");
    try {
      Files.createDirectories(file.getParent());
      try (Stream<Path> others = Files.list(file.getParent())) {
        for (Path other : others.filter(path -> !path.equals(file)).toList()) {
          Files.delete(other);
        }
      }
      DuckDb.writeBeside(
          ledger.workArea(),
          fresh,
          catalog -> ledger.workArea().transaction(() -> copy(ledger, catalog)));
      lock.writeLock().lock();
      try {
        database.close();
        Files.move(fresh, file, StandardCopyOption.ATOMIC_MOVE);
      } finally {
        database = open();
        lock.writeLock().unlock();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public <T> T read(Project project, Function<Overview, T> reader) {
    lock.readLock().lock();
    try (Database connection = DuckDb.connectAgain(database)) {
      return reader.apply(new Overview(connection, project, Sheet::fromMirror));
    } finally {
      lock.readLock().unlock();
    }
  }

  /** When the copy was taken; empty if none has been. */
  public Optional<Instant> taken() {
    lock.readLock().lock();
    try {
      return Optional.ofNullable(taken);
    } finally {
      lock.readLock().unlock();
    }
  }

  @Override
  public void close() {
    database.close();
  }
}
