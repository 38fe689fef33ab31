package io.starwright.warehouse.postgres;

import static io.starwright.warehouse.sql.Sql.concat;

import io.starwright.config.model.WarehouseSettings;
import io.starwright.warehouse.ledger.Ledger;
import io.starwright.warehouse.ledger.OwnTables;
import io.starwright.warehouse.sql.Catalog;
import io.starwright.warehouse.sql.DatabaseFailure;
import io.starwright.warehouse.sql.DuckDb;
import io.starwright.warehouse.sql.DuckDbDatabase;
import io.starwright.warehouse.sql.Home;
import io.starwright.warehouse.sql.KeyMapCache;
import io.starwright.warehouse.sql.LoadFailure;
import io.starwright.warehouse.sql.UserQueries;
import io.starwright.warehouse.sql.WarehouseInUse;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A PostgreSQL database. Its one writer holds an advisory lock, and writes only through the
 * connection that holds it, so a process that has lost the lock can commit nothing.
 */
public final class PostgresHome implements Home {

  /** "Star" and "wrig" in ASCII. */
  private static final String FENCE = "1400136050, 2003986791";

  private static final String HOLDER =
      "select pid from pg_locks where locktype = 'advisory' and granted and objsubid = 2 and"
          + " (cast(classid as bigint), cast(objid as bigint)) = ("
          + FENCE
          + ") and database = (select oid from pg_database where datname = current_database())";

  private final WarehouseSettings settings;
  private final WarehouseSettings.PostgreSql engine;
  private @Nullable Server probe;

  public PostgresHome(WarehouseSettings settings, WarehouseSettings.PostgreSql engine) {
    this.settings = settings;
    this.engine = engine;
  }

  private Server connect() {
    return Server.connect(engine.link(), settings.schema());
  }

  /** Asks a small question on a connection that stays open, since a server asks often. */
  private synchronized List<String> ask(Function<Server, List<String>> question) {
    try {
      probe = probe == null ? connect() : probe;
      return question.apply(probe);
    } catch (DatabaseFailure e) {
      close();
      throw e;
    }
  }

  private static boolean hasLedger(Server server) {
    return !server
        .texts("select 1 from pg_tables where schemaname = 'etl' and tablename = 'format'")
        .isEmpty();
  }

  @Override
  public boolean exists() {
    try (Server server = connect()) {
      return hasLedger(server);
    }
  }

  @Override
  public boolean isExclusive() {
    return false;
  }

  @Override
  public boolean isFree() {
    try {
      return ask(server -> server.texts(HOLDER)).isEmpty();
    } catch (LoadFailure unreachable) {
      return false;
    }
  }

  @Override
  public void requireUsable(Path scratch) {
    requireUsable(scratch, List.of(settings.schema()));
  }

  /** The same for a database that needs some schemas beside the ledger's. */
  public void requireUsable(Path scratch, List<String> schemas) {
    try (PostgresDatabase database =
        open(scratch, null, Lease.Use.READING, this::requireUtf8).database()) {
      Rights.requireForLoads(
          database.server(), engine, concat(schemas, List.of("etl", "etl_undo")));
      Ledger.format().versionOf(database);
    }
  }

  @Override
  public String stamp() {
    try {
      return this
          + " "
          + ask(server ->
              hasLedger(server)
                  ? server.texts("select token from etl.cache_tokens where name = ''")
                  : List.of());
    } catch (LoadFailure unreachable) {
      return UUID.randomUUID().toString();
    }
  }

  @Override
  public Opened openToWrite(Path scratch, @Nullable KeyMapCache cache) {
    return open(scratch, cache, Lease.Use.ANY, this::fence);
  }

  private void fence(Server server) {
    if (server.texts("select 1 where pg_try_advisory_lock(" + FENCE + ")").isEmpty()) {
      throw new WarehouseInUse(
          this,
          "another Starwright ("
              + String.join(
                  ", ",
                  concat(
                      hasLedger(server)
                          ? server.texts(
                              "select 'load ' || load_id from etl.loads where status = 'running'")
                          : List.of(),
                      server.texts(
                          "select 'server process ' || pid || coalesce(', from ' ||"
                              + " host(client_addr), '') from pg_stat_activity where pid in ("
                              + HOLDER
                              + ")")))
              + ")");
    }
    // Otherwise the server would keep the lock for a dead process until its statement ends, or for
    // a dead machine for hours.
    server.configure(
        """
        set tcp_keepalives_idle = 30; set tcp_keepalives_interval = 10; set tcp_keepalives_count = 6;
        select set_config(name, '0', false) from pg_settings where name in ('idle_session_timeout', 'transaction_timeout');
        select set_config(name, '1000', false) from pg_settings where name = 'client_connection_check_interval' and version() ~* 'linux'
        """);
    requireUtf8(server);
    new Readers(server, engine.readers()).requireKnown();
  }

  private void requireUtf8(Server server) {
    if (!server.texts("show server_encoding").equals(List.of("UTF8"))) {
      throw new LoadFailure(
          "The warehouse "
              + this
              + " cannot hold every text. Use a database with the encoding UTF8.");
    }
  }

  @Override
  public Opened openToRead(Path scratch) {
    return open(scratch, null, Lease.Use.READING, Server::freeze);
  }

  private Connected open(
      Path scratch, @Nullable KeyMapCache cache, Lease.Use use, Consumer<Server> opening) {
    // Each of the two takes a while to start.
    CompletableFuture<DuckDbDatabase> starting =
        CompletableFuture.supplyAsync(
            DuckDb::inMemory, task -> new Thread(task, "start-duckdb").start());
    Server server = null;
    try {
      server = Server.connect(engine.link(), settings.schema(), use);
      opening.accept(server);
      DuckDbDatabase workArea = starting.join();
      DuckDb.limitMemory(workArea, settings.memory(), scratch);
      DuckDb.attachEmpty(workArea);
      return new Connected(
          this,
          new PostgresDatabase(server, new Chores(this::connect), workArea, engine, scratch, cache),
          scratch);
    } catch (RuntimeException e) {
      starting.thenAccept(DuckDbDatabase::close).exceptionally(alsoFailed -> null).join();
      Optional.ofNullable(server).ifPresent(Server::close);
      throw e;
    }
  }

  @Override
  public void restore(Path copy, Path scratch) {
    try (PostgresDatabase database = open(scratch, null, Lease.Use.ANY, this::fence).database()) {
      new Backup(database).restore(copy);
    }
  }

  @Override
  public synchronized void close() {
    Optional.ofNullable(probe).ifPresent(Server::close);
    probe = null;
  }

  @Override
  public String toString() {
    return engine.link().toString();
  }

  private record Connected(PostgresHome home, PostgresDatabase database, Path scratch)
      implements Opened {

    @Override
    public Opened reader() {
      return home.openToRead(scratch.resolve("reader"));
    }

    /** A reader's transaction is never committed. */
    @Override
    public void allowPassingLedger() {}

    /** What a hook sets must not reach the load's own statements. */
    @Override
    public void runHook(String script) {
      database.transaction(() -> {
        database.runScript(script);
        database.server().reset();
      });
    }

    @Override
    public UserQueries forQueries() {
      // With a snapshot from before its locks, the query would find a table empty that has just
      // been exchanged.
      database.runScript("rollback; begin isolation level read committed");
      return new PostgresQueries(
          database.server(),
          () -> {
            if (!hasLedger(database.server())) {
              Ledger.format().establish(database);
            }
          });
    }

    @Override
    public void copyTo(Path file) {
      OwnTables.write(database, file);
    }

    @Override
    public void compact() {
      for (Catalog.Entry table : OwnTables.all(database)) {
        database.server().execute("vacuum (truncate false) " + table.name());
        database.catalog().forgetSamples(table.name());
      }
    }
  }
}
