package io.starwright.warehouse.trino;

import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.names;
import static io.starwright.warehouse.sql.Sql.quote;
import static java.util.Objects.requireNonNull;

import io.starwright.warehouse.postgres.PostgresDatabase;
import io.starwright.warehouse.sql.DatabaseFailure;
import io.starwright.warehouse.sql.DuckDbDatabase;
import io.starwright.warehouse.sql.Outline;
import io.starwright.warehouse.sql.Rows;
import io.starwright.warehouse.sql.Sql;
import io.starwright.warehouse.sql.SqlColumn;
import io.starwright.warehouse.sql.TableName;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides where a query runs, and brings its tables there. Trino runs what reads a large table of
 * its own. For a small one, a statement there takes longer than a copy here.
 */
final class Placement implements AutoCloseable {

  /** A load with nothing new needs none of the lists, and still waits for them. */
  private static final int MOST_LISTED_AHEAD = 24;

  private final PostgresDatabase ledger;
  private final DuckDbDatabase workArea;
  private final Coordinator trino;
  private final Lake lake;
  private final Ferry ferry;
  private final WorkSchema workSchema;
  private final long localRows;

  /** A work table on Trino. */
  private record Remote(TableName table, List<SqlColumn> columns, long rows) {

    String relation() {
      return rows == 0
          ? SqlColumn.noRows(Types.onTrino(columns))
          : "(select " + names(SqlColumn.namesOf(columns)) + " from " + table + ")";
    }
  }

  /**
   * A relation of the work area as Trino can read it, with the work tables that its rows were
   * computed from.
   */
  private record Sent(String relation, List<String> origins) {}

  private final Map<String, Remote> madeOnTrino = new HashMap<>();
  private final Set<String> downloaded = new HashSet<>();
  private final IdentityHashMap<LakeTable, String> copies = new IdentityHashMap<>();
  private final Map<String, Sent> sent = new HashMap<>();

  Placement(PostgresDatabase ledger, Coordinator trino, Lake lake, Ferry ferry, long localRows) {
    this.ledger = ledger;
    this.workArea = ledger.workArea();
    this.trino = trino;
    this.lake = lake;
    this.ferry = ferry;
    this.workSchema = new WorkSchema(trino, ferry);
    this.localRows = localRows;
  }

  private Stream<LakeTable> lakeTablesOf(Outline.Relation relation) {
    return relation.stored().stream().flatMap(name -> lake.find(name).stream());
  }

  boolean touchesTrino(Outline.Relation relation) {
    return lakeTablesOf(relation).findAny().isPresent()
        || relation.work().stream().anyMatch(madeOnTrino::containsKey);
  }

  /**
   * What a transaction has written is read back from where it lies, since that is how it is
   * checked.
   */
  private boolean readsFarTable(Outline.Relation relation) {
    return lakeTablesOf(relation)
        .anyMatch(table ->
            table.rows() > 0
                && !copies.containsKey(table)
                && (table.rows() > localRows || lake.isChanged(table)));
  }

  boolean isFar(Outline.Relation relation) {
    return readsFarTable(relation)
        || relation.work().stream()
            .filter(this::isOnlyOnTrino)
            .anyMatch(name -> requireNonNull(madeOnTrino.get(name)).rows() > localRows);
  }

  OptionalLong knownCount(String relation) {
    return Optional.ofNullable(madeOnTrino.get(relation))
        .map(Remote::rows)
        .or(() -> lake.find(relation).filter(table -> !lake.isChanged(table)).map(LakeTable::rows))
        .stream()
        .mapToLong(rows -> rows)
        .findAny();
  }

  /**
   * Has Trino do something with a query, if that is where it belongs and Trino can give DuckDB's
   * result.
   *
   * @param use takes the query in Trino's words
   */
  <T> Optional<T> ifFar(Outline query, Function<String, T> use, @Nullable Object... parameters) {
    if (!isFar(query.whole())) {
      return Optional.empty();
    }
    try {
      Optional<T> result = forTrino(query, text -> Translation.of(text, parameters)).map(use);
      if (result.isEmpty()) {
        noteRefusal("it is in DuckDB's own SQL", query);
      }
      return result;
    } catch (DatabaseFailure e) {
      if (!Coordinator.isObjection(e)) {
        throw e;
      }
      noteRefusal(e.getMessage(), query);
      return Optional.empty();
    }
  }

  private void noteRefusal(String reason, Outline query) {
    trino.note("not on Trino: " + reason + "\n" + query.textOf(query.whole()));
  }

  /** A query that has a user's measures, and so must run on Trino. */
  String aroundMeasures(String query) {
    return forTrino(new Outline(query), text -> Optional.of(Translation.around(text)))
        .orElseThrow();
  }

  /** A part of a statement that changes rows on Trino. */
  String ofChange(String part) {
    return forTrino(
            new Outline(part),
            text -> Translation.of(text).or(() -> Optional.of(Translation.around(text))))
        .orElseThrow();
  }

  /**
   * Relations that read nothing of Trino's are computed here, and go up only once the rest is known
   * to be fit.
   */
  private Optional<String> forTrino(
      Outline statement, Function<String, Optional<String>> translation) {
    Map<String, String> toSend = new HashMap<>();
    String skeleton =
        statement.rewrite(part -> {
          if (part instanceof Outline.Relation relation
              && relation.standsAlone()
              && !touchesTrino(relation)
              && !(relation.work().isEmpty() && relation.stored().isEmpty())) {
            String mark = quote(DuckDbDatabase.WORK_MARK + toSend.size());
            toSend.put(mark, statement.textOf(part));
            return Optional.of(mark);
          }
          return Optional.empty();
        });
    return translation
        .apply(skeleton)
        .map(Outline::new)
        .map(translated ->
            translated.rewrite(
                part -> nameOf(part).map(name -> onTrino(toSend.getOrDefault(name, name)))));
  }

  /** A table, or a relation that reads nothing of Trino's, as Trino can read it. */
  private String onTrino(String relation) {
    return lake.find(relation)
        .map(table -> table.relation(lake.horizon()))
        .or(() -> Optional.ofNullable(madeOnTrino.get(relation)).map(Remote::relation))
        .orElseGet(() -> send(relation));
  }

  private static Optional<String> nameOf(Outline.Part part) {
    return part instanceof Outline.Work table
        ? Optional.of(table.name())
        : part instanceof Outline.Stored table ? Optional.of(table.name()) : Optional.empty();
  }

  private String send(String relation) {
    Sent earlier = sent.get(relation);
    if (earlier != null) {
      return earlier.relation();
    }
    String local = ledger.fetch(relation);
    String query = "select * from " + local + " r";
    List<SqlColumn> columns = workArea.describe(query);
    String there = ferry.inText(local, columns).orElseGet(() -> upload(query, columns).relation());
    Outline.Relation source = new Outline("from " + relation).whole();
    if (source.stored().isEmpty()) {
      sent.put(relation, new Sent(there, source.work()));
    }
    return there;
  }

  private Remote upload(String query, List<SqlColumn> columns) {
    TableName table = workSchema.nextTable();
    ferry.create(table, columns);
    return new Remote(table, columns, ferry.upload(table, columns, query));
  }

  /**
   * A statement for the ledger and the work area, with copies in the place of Trino's tables. Of a
   * large table, only as little comes as Trino can narrow it to.
   */
  String forHere(Outline statement) {
    return statement.rewrite(part -> {
      if (part instanceof Outline.Work table && isOnlyOnTrino(table.name())) {
        Remote remote = requireNonNull(madeOnTrino.get(table.name()));
        if (remote.rows() == 0) {
          makeEmpty(table.name(), remote.columns());
        } else {
          ferry.download(table.name(), "select * from " + remote.relation() + " r");
        }
        downloaded.add(table.name());
      }
      if (part instanceof Outline.Relation relation
          && relation.standsAlone()
          && readsFarTable(relation)) {
        return fetchIfFar(new Outline("select * from " + statement.textOf(part) + " r"));
      }
      return part instanceof Outline.Stored table
          ? lake.find(table.name()).map(this::copyOf)
          : Optional.empty();
    });
  }

  /** At the start of a load, which will want most small tables here. */
  void expectCopies() {
    ferry.expectCopies(
        lake.tables().stream()
            .filter(table ->
                table.isShown()
                    && table.rows() > 0
                    && table.rows() <= localRows
                    && !lake.isChanged(table))
            .limit(MOST_LISTED_AHEAD)
            .toList());
  }

  /** Before tables get other files for the same rows. */
  void expectNoCopies() {
    ferry.expectCopies(List.of());
  }

  /** See {@link Ferry#isAmong}. */
  Optional<String> isAmong(String relation) {
    return touchesTrino(new Outline("from " + relation).whole())
        ? Optional.empty()
        : ferry.isAmong(ledger.fetch(relation));
  }

  private String copyOf(LakeTable table) {
    String copy = copies.get(table);
    if (copy == null) {
      copy = quote(workArea.nextName("copy"));
      if (table.rows() == 0) {
        makeEmpty(copy, table.columns());
      } else {
        ferry.copy(copy, table, lake.horizon());
      }
      copies.put(table, copy);
    }
    return copy;
  }

  private void makeEmpty(String name, List<SqlColumn> columns) {
    workArea.execute("create temporary table " + name + " as from " + SqlColumn.noRows(columns));
  }

  /** Whether a condition on a table can be tried without asking Trino. */
  boolean hasCopyOf(LakeTable table) {
    return copies.containsKey(table);
  }

  /** The columns that DuckDB would give a query, so that they do not depend on where it runs. */
  List<SqlColumn> columnsOf(Outline query) {
    return workArea.describe(
        query.rewrite(part -> {
          if (part instanceof Outline.Work table) {
            Remote remote = madeOnTrino.get(table.name());
            return Optional.of(
                remote == null ? ledger.fetch(table.name()) : SqlColumn.noRows(remote.columns()));
          }
          return nameOf(part)
              .map(name ->
                  lake.find(name)
                      .map(LakeTable::columns)
                      .orElseGet(() -> ledger.describe("select * from " + name)))
              .map(SqlColumn::noRows);
        }));
  }

  /** The same as {@link #ifFar} for a result that is kept, whose columns are then DuckDB's. */
  private <T> Optional<T> typedIfFar(Outline query, BiFunction<String, List<SqlColumn>, T> use) {
    if (!isFar(query.whole())) {
      return Optional.empty();
    }
    List<SqlColumn> columns = columnsOf(query);
    return Types.canTravel(columns)
        ? ifFar(query, text -> use.apply(typed(text, columns), columns))
        : Optional.empty();
  }

  private static String typed(String query, List<SqlColumn> columns) {
    return "select "
        + each(Types.onTrino(columns), column -> column.holding(quote(column.name())))
        + " from "
        + Sql.enclose(query)
        + " typed";
  }

  /** The name of a table in the work area with a query's result. */
  Optional<String> fetchIfFar(Outline query) {
    return typedIfFar(query, (text, columns) -> download(text));
  }

  /** The same for a query in Trino's words. */
  String download(String query) {
    String name = quote(workArea.nextName("fetched"));
    ferry.download(name, query);
    return name;
  }

  Optional<Rows> workIfFar(String purpose, Outline query) {
    return typedIfFar(query, (text, columns) -> keep(purpose, text, columns));
  }

  /** Takes a query in Trino's words. */
  Rows workOnTrino(String purpose, String query) {
    List<SqlColumn> columns = trino.describe(query);
    return keep(purpose, typed(query, columns), columns);
  }

  private Rows keep(String purpose, String query, List<SqlColumn> columns) {
    TableName table = workSchema.nextTable();
    long rows = trino.execute("create table " + table + ferry.locating(table) + " as\n" + query);
    String name = quote(workArea.nextName(purpose));
    madeOnTrino.put(
        name, new Remote(table, columns.stream().map(SqlColumn::shared).toList(), rows));
    return new Rows(name, rows);
  }

  /** Adds the rows of one work table to another on Trino, if either is large there. */
  boolean extendIfFar(String table, String more) {
    if (!isFar(new Outline("from " + table + " join " + more).whole())) {
      return false;
    }
    Remote before = madeOnTrino.get(table);
    if (before == null) {
      String query = "select * from " + ledger.fetch(table);
      before = upload(query, workArea.describe(query));
      ledger.discard(new Rows(table, before.rows()));
    } else if (downloaded.remove(table)) {
      workArea.execute("drop table " + table);
    }
    long added =
        trino.execute(
            "insert into " + before.table() + " " + ofChange("select * from " + more + " r"));
    changeHere(table);
    madeOnTrino.put(table, new Remote(before.table(), before.columns(), before.rows() + added));
    return true;
  }

  /** Notes that a work table changes in the work area, so that no copy of it on Trino holds. */
  void changeHere(String table) {
    madeOnTrino.remove(table);
    downloaded.remove(table);
    sent.values().removeIf(copy -> copy.origins().contains(table));
  }

  /** Whether a work table is nowhere but on Trino. */
  boolean isOnlyOnTrino(String table) {
    return madeOnTrino.containsKey(table) && !downloaded.contains(table);
  }

  /** After a failure, which may have been that of an upload. */
  void forgetUploads() {
    sent.clear();
  }

  /** Drops all work tables on Trino. */
  @Override
  public void close() {
    madeOnTrino.clear();
    sent.clear();
    trino.errands().abandon();
    workSchema.drop();
  }
}
