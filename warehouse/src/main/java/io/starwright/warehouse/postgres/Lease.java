package io.starwright.warehouse.postgres;

import static io.starwright.warehouse.sql.Sql.sql;

import io.starwright.config.model.Link;
import io.starwright.config.model.Project;
import io.starwright.warehouse.sql.DatabaseFailure;
import io.starwright.warehouse.sql.LoadFailure;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.postgresql.Driver;

/**
 * A process's right to work in a cluster. It lasts while one connection does and the process renews
 * it, by the database's clock. Once it has ended it never holds again.
 *
 * <p>Each connection that the process opens to the database meanwhile carries the lease's id, as a
 * shared advisory lock. Whoever finds a lease ended closes all of those, with whatever they had
 * locked, and no new one may write. So a lease belongs to a whole process, like a file's lock.
 */
public final class Lease implements AutoCloseable {

  /** Work that only one process of a cluster may do at a time. */
  public enum Duty {
    SET_UP,
    TASKS,
    SCHEDULES,
    MAIL,
    ACCOUNTS;

    /** Its advisory lock. A string's hash is the same in every process. */
    private String key() {
      return DUTY + ", " + name().hashCode();
    }
  }

  /**
   * What a connection is for. A process whose lease has ended may still read, which is how it mends
   * a view that it has set back on Trino.
   */
  enum Use {
    ANY,
    READING
  }

  /**
   * A process whose lease holds.
   *
   * @param node null for a command
   */
  public record Holder(int lease, @Nullable String node) {}

  private static final String LOST =
      "This process has lost its place in the cluster, and changes nothing more.";

  /** How long to sleep between two attempts at something that another process has. */
  public static final Duration POLL = Duration.ofMillis(50);

  private static final String TABLE = WorkflowSchema.NAME + ".leases";

  /** The first halves of the advisory locks' keys: "Leas" and "Duty" in ASCII. */
  private static final int TAG = 1281712499;

  private static final int DUTY = 1148548217;

  private static final String TAGGED =
      "(select pid, cast(objid as bigint) as lease from pg_locks where locktype = 'advisory' and"
          + " objsubid = 2 and classid = "
          + TAG
          + " and database = (select oid from pg_database where datname = current_database()))";

  private static final String IS_CONNECTED = "(pid, lease) in " + TAGGED;

  private static final Map<String, Lease> HELD = new ConcurrentHashMap<>();

  private final String address;
  private final Duration term;
  private final Server server;
  private final int id;
  private final CompletableFuture<Boolean> ended = new CompletableFuture<>();
  private final Set<Connection> enlisted = Collections.newSetFromMap(new WeakHashMap<>());
  private final Map<Duty, ReentrantLock> duties = new ConcurrentHashMap<>();

  private Lease(String address, Duration term, Server server) {
    this.address = address;
    this.term = term;
    this.server = server;
    createTables();
    this.id = Integer.parseInt(server.texts("select nextval('lease_ids')").get(0));
    server.texts("select pg_advisory_lock_shared(" + TAG + ", " + id + ")");
  }

  /**
   * Takes a lease, which the caller must {@link #renew} from now on.
   *
   * @param node null for a command
   * @throws LoadFailure if the database cannot be reached, or that node is running
   */
  public static Lease take(Link link, Duration term, @Nullable String node) {
    // A database that has been silent for so long has ended the lease anyway.
    String url =
        link.url() + (link.url().contains("?") ? "&" : "?") + "socketTimeout=" + term.toSeconds();
    Server server =
        Server.connect(
            new Link(
                url, link.user(), link.password(), link.headers(), link.timeout(), link.retries()),
            WorkflowSchema.NAME);
    try {
      Lease lease = new Lease(addressOf(url), term, server);
      lease.enter(node);
      if (HELD.putIfAbsent(lease.address, lease) != null) {
        throw new LoadFailure("This process is at work in the cluster already.");
      }
      return lease;
    } catch (RuntimeException e) {
      server.close();
      throw e;
    }
  }

  private static String addressOf(String url) {
    return url.replaceFirst("\\?.*", "");
  }

  private boolean has(String table) {
    return !ask(own ->
            own.texts(
                "select 1 from pg_tables where schemaname = ? and tablename = ?",
                WorkflowSchema.NAME,
                table))
        .isEmpty();
  }

  private void createTables() {
    if (has("leases")) {
      return;
    }
    String key = Duty.SET_UP.key();
    server.texts("select pg_advisory_lock(" + key + ")");
    server.createSchema(WorkflowSchema.NAME);
    createOnce(
        "leases",
        """
        create sequence lease_ids as integer cycle;
        create table leases (lease integer primary key, node varchar, pid integer not null, expires_at timestamptz not null, has_ended boolean not null);
        create unique index on leases (node) where not has_ended;
        """
            + Turns.CREATION);
    server.texts("select pg_advisory_unlock(" + key + ")");
  }

  /** Runs a script in the workflow store's schema, unless a table is there that it makes. */
  public void createOnce(String table, String script) {
    if (!has(table)) {
      ask(own -> {
        own.script(script);
        return table;
      });
    }
  }

  /**
   * A node that comes back may find its last lease still standing, and waits to see whether anybody
   * renews that.
   */
  private void enter(@Nullable String node) {
    server.execute("delete from leases where has_ended and expires_at < now() - interval '1 day'");
    String expiry =
        "select expires_at from leases where not has_ended and node = cast(? as varchar)";
    List<String> first = server.texts(expiry, node);
    for (endOthers();
        server.execute(
                "insert into leases values (?, ?, pg_backend_pid(), "
                    + nextExpiry()
                    + ", false) on conflict do nothing",
                id,
                node)
            == 0;
        endOthers()) {
      if (!first.containsAll(server.texts(expiry, node))) {
        throw new LoadFailure("The node " + node + " is running already.");
      }
      LockSupport.parkNanos(POLL.toNanos());
    }
  }

  private String nextExpiry() {
    return "clock_timestamp() + make_interval(secs => " + term.toSeconds() + ")";
  }

  public int id() {
    return id;
  }

  /**
   * Asks on the lease's own connection, with whose first failure it ends. Each statement commits by
   * itself, so a pause leaves no row locked.
   */
  <T> T ask(Function<Server, T> question) {
    try {
      synchronized (server) {
        if (hasEnded()) {
          throw new LoadFailure(LOST);
        }
        return question.apply(server);
      }
    } catch (DatabaseFailure e) {
      end();
      throw new LoadFailure(LOST + " The database said: " + e.getMessage(), e);
    }
  }

  /**
   * Makes the lease last for another term.
   *
   * @throws LoadFailure if it has ended
   */
  public void renew() {
    if (ask(
            own ->
                own.execute(
                    "update leases set expires_at = "
                        + nextExpiry()
                        + " where lease = ? and not has_ended",
                    id))
        == 0) {
      end();
      throw new LoadFailure(LOST);
    }
  }

  /**
   * Ends the leases that have run out or lost their connection, and says whether all that such
   * processes had open is closed by now.
   */
  public boolean endOthers() {
    return ask(own -> {
      own.execute(
          "update leases set has_ended = true where not has_ended and lease <> ? and"
              + " (expires_at < clock_timestamp() or not "
              + IS_CONNECTED
              + ")",
          id);
      return own.texts(
              sql("select pg_terminate_backend(t.pid) from {tagged} t join leases l using"
                      + " (lease) where l.has_ended")
                  .with("tagged", TAGGED)
                  .text())
          .isEmpty();
    });
  }

  /** The processes that are at work, this one among them, the longest there first. */
  public List<Holder> holders() {
    return ask(own ->
        own.list(
            "select lease, node from leases where not has_ended order by lease",
            row -> new Holder(row.getInt(1), row.getString(2))));
  }

  /**
   * Opens a connection, tied to the lease that this process has for its database, if it has one.
   *
   * @return null if the URL is not PostgreSQL's
   */
  static @Nullable Connection connect(String url, Properties options, Use use) throws SQLException {
    Lease lease = HELD.get(addressOf(url));
    if (lease == null) {
      return new Driver().connect(url, options);
    }
    if (lease.hasEnded() && use == Use.ANY) {
      throw new SQLException(LOST);
    }
    // A node cannot join again while one of its threads waits for a database that is out of reach.
    Properties bounded = new Properties();
    bounded.putAll(options);
    bounded.put("loginTimeout", String.valueOf(Math.max(10, lease.term.toSeconds())));
    Connection connection = new Driver().connect(url, bounded);
    if (connection != null) {
      lease.enlist(connection, use);
    }
    return connection;
  }

  private void enlist(Connection connection, Use use) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      synchronized (enlisted) {
        enlisted.add(connection);
      }
      if (use == Use.READING && !holdsFor(statement)) {
        return;
      }
      // In this order, whoever ends the lease either sees the connection, or is seen by it.
      statement.execute("select pg_advisory_lock_shared(" + TAG + ", " + id + ")");
      if (!holdsFor(statement)) {
        throw new SQLException(LOST);
      }
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
  }

  private boolean holdsFor(Statement statement) throws SQLException {
    try (ResultSet live =
        statement.executeQuery(
            "select 1 from "
                + TABLE
                + " where lease = "
                + id
                + " and not has_ended and "
                + IS_CONNECTED)) {
      return live.next() && !hasEnded();
    }
  }

  /**
   * Does some work while no other process of the project's cluster is at the same duty. Without a
   * cluster it just does the work.
   *
   * @throws LoadFailure if the lease has ended
   */
  public static <T> T exclusively(Project project, Duty duty, Supplier<T> work) {
    Lease lease =
        project
            .warehouse()
            .ledgerServer()
            .map(server -> HELD.get(addressOf(server.link().url())))
            .orElse(null);
    return lease == null ? work.get() : lease.holding(duty, work);
  }

  /** The same for work with no result. */
  public static void runExclusively(Project project, Duty duty, Runnable work) {
    exclusively(
        project,
        duty,
        () -> {
          work.run();
          return duty;
        });
  }

  private <T> T holding(Duty duty, Supplier<T> work) {
    String key = duty.key();
    // The database cannot tell this process's threads apart.
    ReentrantLock lock = duties.computeIfAbsent(duty, _ -> new ReentrantLock());
    lock.lock();
    try {
      while (ask(own -> own.texts("select 1 where pg_try_advisory_lock(" + key + ")")).isEmpty()) {
        LockSupport.parkNanos(POLL.toNanos());
      }
      try {
        renew();
        return work.get();
      } finally {
        ask(own -> own.texts("select pg_advisory_unlock(" + key + ")"));
      }
    } finally {
      lock.unlock();
    }
  }

  public boolean hasEnded() {
    return ended.isDone();
  }

  /** Completes when this process learns that the lease has ended. */
  public CompletableFuture<?> whenEnded() {
    return ended.copy();
  }

  /**
   * Ends the lease, and breaks off its connections: over a network that is cut, a thread could wait
   * on one for hours.
   */
  public void end() {
    if (!ended.complete(true)) {
      return;
    }
    synchronized (enlisted) {
      for (Connection connection : enlisted) {
        try {
          connection.abort(Runnable::run);
        } catch (SQLException alreadyBroken) {
          // The others close it from their side.
        }
      }
    }
    synchronized (server) {
      try (server) {
        server.execute("update leases set has_ended = true where lease = ?", id);
      } catch (DatabaseFailure unreachable) {
        // The others find the connection gone, or the term over.
      }
    }
  }

  /**
   * Ends the lease, and lets the process connect without one. Nothing that began under it may still
   * be running.
   */
  @Override
  public void close() {
    end();
    HELD.remove(address, this);
  }
}
