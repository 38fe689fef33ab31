package io.starwright.warehouse.trino;

import io.starwright.config.model.WarehouseSettings;
import io.starwright.warehouse.postgres.PostgresDatabase;
import io.starwright.warehouse.sql.Catalog;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.DatabaseFailure;
import io.starwright.warehouse.sql.DuckDbDatabase;
import io.starwright.warehouse.sql.LoadFailure;
import io.starwright.warehouse.sql.Outline;
import io.starwright.warehouse.sql.Removal;
import io.starwright.warehouse.sql.Rows;
import io.starwright.warehouse.sql.Snapshots;
import io.starwright.warehouse.sql.Sql;
import io.starwright.warehouse.sql.SqlColumn;
import io.starwright.warehouse.sql.TableName;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A warehouse on Trino, with its ledger in PostgreSQL and a work area in DuckDB. A transaction is
 * the ledger's. What it writes on Iceberg carries the id of an attempt, which counts once the
 * ledger has committed.
 */
final class TrinoDatabase implements Database {

  private final PostgresDatabase ledger;
  private final Coordinator trino;
  private final Store storage;
  private final Register register;
  private final Ferry ferry;
  private final Lake lake;
  private final Placement placement;
  private final RowChanges changes;
  private final TrinoSnapshots snapshots;
  private final Views views;
  private final Housekeeping housekeeping;
  private final TrinoCatalog catalog;
  private final Runnable mendViews;
  private boolean inTransaction;
  private CompletableFuture<?> settingUp = CompletableFuture.completedFuture(this);

  /** Takes the way to make the views agree with the ledger through other connections. */
  TrinoDatabase(
      PostgresDatabase ledger,
      WarehouseSettings.Trino settings,
      String schema,
      Path scratch,
      Runnable mendViews) {
    this.ledger = ledger;
    this.mendViews = mendViews;
    this.trino = new Coordinator(settings, schema);
    this.storage = Store.of(settings.storage());
    this.register = new Register(ledger);
    this.ferry =
        new Ferry(
            trino,
            ledger.workArea(),
            storage,
            () -> settings.catalog() + register.id().map(id -> "-" + id).orElse(""),
            scratch);
    this.lake = new Lake(register, trino, ferry);
    this.placement = new Placement(ledger, trino, lake, ferry, settings.localRows());
    this.changes = new RowChanges(this, ledger, lake, placement);
    this.snapshots = new TrinoSnapshots(trino, ferry);
    this.views = new Views(trino, register, lake);
    this.housekeeping = new Housekeeping(trino, register, lake, settings.keepSnapshots());
    this.catalog = new TrinoCatalog(this, ledger.catalog(), housekeeping, views, schema, placement);
  }

  Coordinator trino() {
    return trino;
  }

  Register register() {
    return register;
  }

  Views views() {
    return views;
  }

  /** For the writer: makes what is lacking on Trino, and finishes what another has left undone. */
  void establish(WarehouseSettings.Trino settings) {
    settingUp = new Foundation(settings, trino, ledger, register, ferry).lay();
    changingViews(views::catchUp);
  }

  @Override
  public DuckDbDatabase workArea() {
    return ledger.workArea();
  }

  @Override
  public Catalog catalog() {
    return catalog;
  }

  @Override
  public void onStatement(Consumer<Executed> listener) {
    ledger.onStatement(listener);
    trino.onStatement(Executed.inTurn(listener));
  }

  @Override
  public void cancel() {
    ledger.cancel();
    trino.cancel();
  }

  @Override
  public void resume() {
    ledger.resume();
    trino.resume();
  }

  @Override
  public long execute(String statement, @Nullable Object... parameters) {
    Outline outline = new Outline(statement);
    if (outline.whole().parts().stream().limit(1).anyMatch(Outline.Stored.class::isInstance)) {
      return inTransaction(() ->
          changes
              .execute(statement)
              .orElseGet(() -> ledger.execute(placement.forHere(outline), parameters)));
    }
    String text = placement.forHere(outline);
    outline.whole().work().stream().limit(1).forEach(placement::changeHere);
    return ledger.execute(text, parameters);
  }

  @Override
  public void discard(Rows table) {
    if (!placement.isOnlyOnTrino(table.relation())) {
      Database.super.discard(table);
    }
  }

  @Override
  public long insert(TableName table, List<SqlColumn> columns, String query) {
    return lake.find(table).isPresent()
        ? inTransaction(() -> changes.insert(table, query))
        : ledger.insert(table, columns, here(new Outline(query)));
  }

  /** A query that the ledger can run, of which Trino has done what it can. */
  private String here(Outline query) {
    return placement
        .fetchIfFar(query)
        .map(table -> "select * from " + table)
        .orElseGet(() -> placement.forHere(query));
  }

  @Override
  public long remove(Removal removal, @Nullable TableName image) {
    return lake.find(removal.table()).isPresent()
        ? inTransaction(() -> changes.remove(removal, image))
        : Database.super.remove(removal, image);
  }

  @Override
  public void empty(TableName table, TableName image) {
    if (lake.find(table).isPresent()) {
      transaction(() -> changes.empty(table, image));
    } else {
      Database.super.empty(table, image);
    }
  }

  /** Scripts make the ledger. Users' own go through {@link Home.Opened#runHook}. */
  @Override
  public void runScript(String script) {
    ledger.runScript(script);
  }

  /** A result from Trino is read from the work area, so that its values come as any others do. */
  @Override
  public <T> T query(String query, RowReader<T> reader, @Nullable Object... parameters) {
    Outline outline = new Outline(query);
    Optional<String> result = placement.ifFar(outline, placement::download, parameters);
    return result.isPresent()
        ? workArea().query("from " + result.get(), reader)
        : ledger.query(placement.forHere(outline), reader, parameters);
  }

  @Override
  public long count(Object relation) {
    return placement
        .knownCount(relation.toString())
        .orElseGet(() -> Database.super.count(relation));
  }

  @Override
  public List<SqlColumn> describe(String query) {
    Outline outline = new Outline(query);
    return placement.touchesTrino(outline.whole())
        ? placement.columnsOf(outline)
        : ledger.describe(query);
  }

  @Override
  public List<SqlColumn> describeInWarehouse(String query) {
    return trino.describe(placement.aroundMeasures(query)).stream().map(SqlColumn::shared).toList();
  }

  @Override
  public Rows work(String purpose, String query) {
    Outline outline = new Outline(query);
    return placement
        .workIfFar(purpose, outline)
        .orElseGet(() -> ledger.work(purpose, placement.forHere(outline)));
  }

  @Override
  public Rows workInWarehouse(String purpose, String query) {
    return placement.workOnTrino(purpose, placement.aroundMeasures(query));
  }

  @Override
  public String keepingMeaning(String expression, Object rows) {
    return Translation.inBothDialects(
        expression,
        BoundExpression.forTrino(workArea(), expression, describe("select * from " + rows + " r")));
  }

  @Override
  public Optional<Snapshots> snapshots() {
    return Optional.of(snapshots);
  }

  @Override
  public Rows extend(Rows table, String query) {
    if (!placement.touchesTrino(
        new Outline("from " + table + " join " + Sql.enclose(query)).whole())) {
      placement.changeHere(table.relation());
      return ledger.extend(table, query);
    }
    Rows more = work("more", query);
    if (!more.isEmpty() && !placement.extendIfFar(table.relation(), more.relation())) {
      execute("insert into " + table + " select * from " + more);
    }
    return new Rows(table.relation(), table.count() + more.count());
  }

  @Override
  public String fetch(Object relation) {
    Outline outline = new Outline("select * from " + relation + " r");
    return placement.touchesTrino(outline.whole())
        ? ledger.work("fetched", "from " + ledger.fetch("(" + here(outline) + ")")).relation()
        : ledger.fetch(relation);
  }

  /** A table's size alone decides whether it is copied. */
  @Override
  public Nearness keepNear(TableName table) {
    return Nearness.NO_CACHE_ASKED;
  }

  @Override
  public void copyNear(TableName table) {}

  @Override
  public boolean isNear(String relation) {
    return !placement.touchesTrino(new Outline("from " + relation).whole())
        && ledger.isNear(relation);
  }

  /** Like PostgreSQL, Trino finds pairs only by equalities. */
  @Override
  public String joinOnSame(String left, String right, Collection<String> columns) {
    return ledger.joinOnSame(left, right, columns);
  }

  /** Trino's average of decimals keeps their scale. */
  @Override
  public String average(String sum, String count, String type) {
    return type.startsWith("DECIMAL")
        ? "cast(" + sum + " / " + count + " as " + type + ")"
        : "(cast(" + sum + " as double) / " + count + ")";
  }

  @Override
  public <T> T inTransaction(Supplier<T> work) {
    if (inTransaction) {
      return work.get();
    }
    List<Runnable> afterwards = new ArrayList<>();
    T result;
    inTransaction = true;
    try {
      result =
          ledger.inTransaction(() -> {
            T done = work.get();
            lake.record()
                .ifPresent(attempt -> {
                  List<Lake.Shift> shifts = lake.shifts();
                  changingViews(() -> views.prepare(shifts, attempt.newest()));
                  afterwards.add(() -> views.show(shifts, attempt));
                });
            return done;
          });
      lake.committed();
    } catch (RuntimeException | Error e) {
      lake.forget();
      placement.forgetUploads();
      throw e;
    } finally {
      inTransaction = false;
    }
    if (!afterwards.isEmpty()) {
      // It is too late to cancel.
      resume();
      changingViews(afterwards.get(0));
    }
    return result;
  }

  /**
   * Nothing on Trino can be fenced. So a view that was on its way when this process was cut off may
   * have replaced its successor's, and is then put right.
   */
  private void changingViews(Runnable work) {
    try {
      work.run();
      register.requireFence();
    } catch (LoadFailure e) {
      try {
        if (views.hasWritten()) {
          mendViews.run();
        }
      } catch (LoadFailure also) {
        e.addSuppressed(also);
      }
      throw e;
    }
  }

  /**
   * Writes anew each store that may have more than its tables' rows, and drops all that is not in
   * use.
   */
  void compact() {
    placement.close();
    snapshots.close();
    transaction(() -> housekeeping.withRemains().forEach(lake::rewrite));
    housekeeping.dropUnused(Instant.now());
    WorkSchema.dropOlder(trino, Instant.now());
  }

  @Override
  public void close() {
    try (ledger;
        trino;
        storage) {
      settingUp.exceptionally(triedAgainNextTime -> null).join();
      trino.resume();
      placement.close();
      snapshots.close();
    } catch (DatabaseFailure leftForHousekeeping) {
      // What was published is not affected.
    }
  }
}
