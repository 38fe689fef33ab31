package io.starwright.warehouse.postgres;

import static io.starwright.warehouse.sql.Sql.allOf;
import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.quote;
import static io.starwright.warehouse.sql.Sql.same;
import static io.starwright.warehouse.sql.Sql.sql;

import io.starwright.config.model.WarehouseSettings;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.DuckDb;
import io.starwright.warehouse.sql.DuckDbDatabase;
import io.starwright.warehouse.sql.KeyMapCache;
import io.starwright.warehouse.sql.Outline;
import io.starwright.warehouse.sql.Rows;
import io.starwright.warehouse.sql.Sql;
import io.starwright.warehouse.sql.SqlColumn;
import io.starwright.warehouse.sql.TableName;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A warehouse on a server, with a work area in DuckDB. A statement runs where its stored tables
 * are, and the work tables that it needs follow it. So changes travel, and stored rows stay.
 */
public final class PostgresDatabase implements Database {

  /**
   * The planner takes many joins of work tables for one row, and a nested loop over a large one
   * would then never end. But it is the way to an index, so it is allowed for few rows, and where
   * one work table, whose size is known, meets one stored table.
   */
  private static final long MOST_ROWS_TO_LOOP_OVER = 500;

  /** A table of the server's session, with the work tables that its rows were computed from. */
  private record Temporary(String name, long rows, List<String> origins) {}

  private final Server server;
  private final DuckDbDatabase workArea;
  private final Download download;
  private final Replicas replicas;
  private final PostgresCatalog catalog;
  private final Chores chores;

  /** By the name of a work table, or by the text of a relation that DuckDB has computed. */
  private final Map<String, Temporary> onServer = new HashMap<>();

  private final Set<String> madeOnServer = new HashSet<>();
  private final Set<String> downloaded = new HashSet<>();
  private @Nullable Boolean loops;
  private boolean inTransaction;

  PostgresDatabase(
      Server server,
      Chores chores,
      DuckDbDatabase workArea,
      WarehouseSettings.PostgreSql settings,
      Path scratch,
      @Nullable KeyMapCache cache) {
    this.server = server;
    this.workArea = workArea;
    this.download = new Download(server, workArea, scratch);
    this.replicas = new Replicas(download, cache);
    this.catalog = new PostgresCatalog(this, settings, replicas, chores);
    this.chores = chores;
  }

  Server server() {
    return server;
  }

  @Override
  public DuckDbDatabase workArea() {
    return workArea;
  }

  @Override
  public PostgresCatalog catalog() {
    return catalog;
  }

  @Override
  public void onStatement(Consumer<Executed> listener) {
    Consumer<Executed> inTurn = Executed.inTurn(listener);
    workArea.onStatement(inTurn);
    server.channel().onStatement(inTurn);
  }

  @Override
  public void cancel() {
    workArea.cancel();
    server.cancel();
  }

  @Override
  public void resume() {
    workArea.resume();
    server.channel().resume();
  }

  private boolean isLocal(Outline query) {
    return query.whole().stored().stream().allMatch(table -> replicas.of(table).isPresent());
  }

  @Override
  public boolean isNear(String relation) {
    return isIncoming(new Outline("select * from " + relation).whole());
  }

  /**
   * Whether a relation holds incoming rows and no stored ones. It may then be in DuckDB's own SQL.
   */
  private boolean isIncoming(Outline.Relation relation) {
    return relation.stored().isEmpty() && !madeOnServer.containsAll(relation.work());
  }

  private String forWorkArea(Outline statement) {
    for (String table : statement.whole().work()) {
      if (madeOnServer.contains(table) && !downloaded.contains(table)) {
        download.into(table, "select * from " + table);
        downloaded.add(table);
      }
    }
    return statement.rewrite(part ->
        part instanceof Outline.Stored table ? replicas.of(table.name()) : Optional.empty());
  }

  private String forServer(Outline statement) {
    List<Temporary> used = new ArrayList<>();
    String text =
        statement.rewrite(part -> {
          if (part instanceof Outline.Work
              || (part instanceof Outline.Relation relation
                  && relation.standsAlone()
                  && isIncoming(relation))) {
            Temporary table = send(statement.textOf(part));
            used.add(table);
            return Optional.of(table.name());
          }
          return Optional.empty();
        });
    boolean isOneJoin =
        used.size() == 1
            && statement.whole().stored().stream()
                    .filter(table -> !table.startsWith("\"etl_undo\""))
                    .count()
                == 1;
    allowLoops(
        isOneJoin || used.stream().allMatch(table -> table.rows() <= MOST_ROWS_TO_LOOP_OVER));
    return text;
  }

  private void allowLoops(boolean allowed) {
    if (!Objects.equals(loops, allowed)) {
      server.execute("set enable_nestloop = " + allowed);
      loops = allowed;
    }
  }

  private Temporary send(String relation) {
    Temporary table = onServer.get(relation);
    if (table == null) {
      Outline rows = new Outline("select * from " + relation + " sent");
      String query = forWorkArea(rows);
      String name = quote(workArea.nextName("sent"));
      List<SqlColumn> columns = workArea.describe(query).stream().map(SqlColumn::shared).toList();
      server.execute(
          "create temporary table " + name + " (" + each(columns, SqlColumn::definition) + ")");
      table = analyzed(name, server.copyIn(name, columns, workArea, query), rows.whole().work());
      onServer.put(relation, table);
    }
    return table;
  }

  /** Nothing else ever samples a temporary table. */
  private Temporary analyzed(String name, long rows, List<String> origins) {
    server.sample(name);
    return new Temporary(name, rows, origins);
  }

  @Override
  public long execute(String statement, @Nullable Object... parameters) {
    Outline outline = new Outline(statement);
    return outline.whole().stored().isEmpty()
        ? changeWorkTable(outline, parameters)
        : inTransaction(() -> change(outline, statement, parameters));
  }

  private long change(Outline outline, String statement, @Nullable Object[] parameters) {
    catalog.noteWriting();
    List<String> stored = outline.whole().stored();
    long count = server.execute(forServer(outline), parameters);
    if (stored.size() > 1 || !statement.startsWith("delete from ")) {
      replicas.lose(stored.get(0));
    } else if (replicas.change(stored.get(0)).isPresent()) {
      workArea.execute(forWorkArea(outline), parameters);
    }
    return count;
  }

  @Override
  public long insert(TableName table, List<SqlColumn> columns, String query) {
    Outline rows = new Outline(query);
    long count =
        isIncoming(rows.whole())
            ? copyIn(table, columns, forWorkArea(rows))
            : server.execute("insert into " + table + "\n" + forServer(rows));
    catalog.noteWriting();
    if (!rows.whole().stored().isEmpty()) {
      replicas.lose(table.toString());
    }
    replicas
        .change(table.toString())
        .ifPresent(copy -> workArea.execute("insert into " + copy + "\n" + forWorkArea(rows)));
    return count;
  }

  /**
   * A table that no reader can see yet takes the values that all rows share as its defaults, for
   * the time being.
   */
  private long copyIn(TableName table, List<SqlColumn> columns, String query) {
    if (!table.isInternal()) {
      // The server takes rows on one core, and sets the pace. On this machine it must not wait for
      // one.
      DuckDb.spareACore(workArea);
    }
    Map<SqlColumn, String> constants =
        catalog.isUnseen(table) ? Constants.of(workArea, query, columns) : Map.of();
    return inTransaction(() -> {
      List<SqlColumn> late = catalog.shorten(table, columns, constants.keySet());
      List<SqlColumn> early =
          constants.keySet().stream().filter(column -> !late.contains(column)).toList();
      alter(
          table,
          early,
          column -> "alter " + quote(column.name()) + " set default " + constants.get(column));
      long rows =
          server.copyIn(
              table.toString(),
              columns.stream().filter(column -> !constants.containsKey(column)).toList(),
              workArea,
              query);
      alter(
          table,
          late,
          column -> "add " + column.definition() + " default " + constants.get(column));
      alter(table, constants.keySet(), column -> "alter " + quote(column.name()) + " drop default");
      return rows;
    });
  }

  private void alter(
      TableName table, Collection<SqlColumn> columns, Function<SqlColumn, String> change) {
    if (!columns.isEmpty()) {
      server.later("alter table " + table + " " + each(columns, change));
    }
  }

  /** Runs a statement with a result, whose effect stays whatever becomes of the transaction. */
  public List<String> commitAside(String statement) {
    return chores.now(other -> other.texts(statement));
  }

  @Override
  public void runScript(String script) {
    catalog.noteWriting();
    allowLoops(true);
    server.script(script);
    loops = null;
  }

  @Override
  public <T> T query(String query, RowReader<T> reader, @Nullable Object... parameters) {
    Outline outline = new Outline(query);
    return isLocal(outline)
        ? workArea.query(forWorkArea(outline), reader, parameters)
        : server.channel().query(forServer(outline), reader, parameters);
  }

  /** Rows that are only counted need not travel. */
  @Override
  public long count(Object relation) {
    return madeOnServer.contains(relation.toString())
        ? send(relation.toString()).rows()
        : Database.super.count(relation);
  }

  @Override
  public List<SqlColumn> describe(String query) {
    Outline outline = new Outline(query);
    return isLocal(outline) ? workArea.describe(forWorkArea(outline)) : describeInWarehouse(query);
  }

  @Override
  public List<SqlColumn> describeInWarehouse(String query) {
    return server.describe(forServer(new Outline(query)));
  }

  @Override
  public Rows work(String purpose, String query) {
    Outline outline = new Outline(query);
    return isLocal(outline)
        ? workArea.work(purpose, forWorkArea(outline))
        : workOnServer(purpose, outline);
  }

  @Override
  public Rows workInWarehouse(String purpose, String query) {
    return workOnServer(purpose, new Outline(query));
  }

  private Rows workOnServer(String purpose, Outline query) {
    String name = quote(workArea.nextName(purpose));
    long rows = server.execute("create temporary table " + name + " as\n" + forServer(query));
    onServer.put(name, analyzed(name, rows, List.of(name)));
    madeOnServer.add(name);
    return new Rows(name, rows);
  }

  @Override
  public Rows extend(Rows table, String query) {
    String rows = isLocal(new Outline(query)) ? query : "select * from " + fetch("(" + query + ")");
    return new Rows(
        table.relation(),
        table.count() + changeWorkTable(new Outline("insert into " + table + "\n" + rows)));
  }

  /**
   * Runs a statement in the work area. The first table that it names may change, so no copy of that
   * can stay.
   */
  private long changeWorkTable(Outline statement, @Nullable Object... parameters) {
    String text = forWorkArea(statement);
    statement.whole().work().stream()
        .limit(1)
        .forEach(table -> {
          madeOnServer.remove(table);
          onServer.values().removeIf(copy -> copy.origins().contains(table));
        });
    return workArea.execute(text, parameters);
  }

  @Override
  public String fetch(Object relation) {
    Outline outline = new Outline("select * from " + relation + " r");
    if (isIncoming(outline.whole())) {
      return relation.toString();
    }
    if (isLocal(outline)) {
      return workArea.work("fetched", forWorkArea(outline)).relation();
    }
    String name = quote(workArea.nextName("fetched"));
    download.into(name, forServer(outline));
    return name;
  }

  @Override
  public Nearness keepNear(TableName table) {
    return replicas.add(table.toString());
  }

  @Override
  public void copyNear(TableName table) {
    replicas.addForNow(table.toString());
  }

  /**
   * The server can only try every pair on {@code is not distinct from}, so it is given equalities
   * that follow from it.
   */
  @Override
  public String joinOnSame(String left, String right, Collection<String> columns) {
    return allOf(
            columns,
            column ->
                sql("coalesce(cast({left}.{c} as varchar), '') = coalesce(cast({right}.{c} as"
                        + " varchar), '')")
                    .with("left", left)
                    .with("right", right)
                    .with("c", quote(column))
                    .text())
        + " and "
        + same(left, right, columns);
  }

  @Override
  public String average(String sum, String count, String type) {
    return Sql.quotient(sum, count);
  }

  @Override
  public <T> T inTransaction(Supplier<T> work) {
    if (inTransaction) {
      return work.get();
    }
    Set<String> earlier = Set.copyOf(onServer.keySet());
    inTransaction = true;
    try {
      List<Runnable> afterwards = new ArrayList<>();
      T result =
          server
              .channel()
              .inTransaction(() -> {
                try {
                  T done = work.get();
                  afterwards.add(replicas.renewTokens());
                  server.settle();
                  return done;
                } catch (RuntimeException | Error e) {
                  server.abandon();
                  throw e;
                }
              });
      afterwards.forEach(Runnable::run);
      return result;
    } catch (RuntimeException | Error e) {
      onServer.keySet().retainAll(earlier);
      replicas.loseAll();
      loops = null;
      throw e;
    } finally {
      catalog.endTransaction();
      inTransaction = false;
    }
  }

  @Override
  public void close() {
    try (server;
        chores) {
      workArea.close();
    }
  }
}
