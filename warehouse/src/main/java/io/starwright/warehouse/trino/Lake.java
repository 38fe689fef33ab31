package io.starwright.warehouse.trino;

import static io.starwright.warehouse.sql.Sql.concat;
import static io.starwright.warehouse.sql.Sql.sql;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;

import io.starwright.warehouse.sql.LoadFailure;
import io.starwright.warehouse.sql.Sql;
import io.starwright.warehouse.sql.SqlColumn;
import io.starwright.warehouse.sql.TableName;
import io.starwright.warehouse.sql.Template;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The stored tables on Iceberg as one connection sees them, with what its transaction has done to
 * them.
 */
final class Lake {

  private final Register register;
  private final Coordinator trino;
  private final Ferry ferry;
  private @Nullable Contents contents;

  /**
   * By the SQL text of each {@linkplain TableName#folded folded} name. A table that changes gets
   * another object.
   */
  private static final class Contents {
    final Map<String, LakeTable> committed;
    final Map<String, LakeTable> present;
    Horizon horizon;
    boolean isAttempting;
    int steps;

    Contents(Collection<LakeTable> tables, Horizon horizon) {
      this.committed = tables.stream().collect(toMap(table -> keyOf(table.name()), table -> table));
      this.present = new HashMap<>(committed);
      this.horizon = horizon;
    }
  }

  /** A view whose table has come, gone, or moved to another store. */
  record Shift(@Nullable LakeTable before, @Nullable LakeTable after) {}

  Lake(Register register, Coordinator trino, Ferry ferry) {
    this.register = register;
    this.trino = trino;
    this.ferry = ferry;
  }

  private static String keyOf(Object name) {
    return name.toString().toLowerCase(Locale.ROOT);
  }

  private Contents contents() {
    if (contents == null) {
      contents =
          register.exists()
              ? new Contents(register.tables(), register.committed())
              : new Contents(List.of(), new Horizon(0, List.of()));
    }
    return contents;
  }

  Horizon horizon() {
    return contents().horizon;
  }

  List<LakeTable> tables() {
    return List.copyOf(contents().present.values());
  }

  /** Takes a name, or its SQL text. */
  Optional<LakeTable> find(Object name) {
    return Optional.ofNullable(contents().present.get(keyOf(name)));
  }

  LakeTable get(Object name) {
    return find(name)
        .orElseThrow(() -> new LoadFailure("The warehouse has no table " + name + "."));
  }

  /** Whether the present transaction has changed a table. */
  @SuppressWarnings("ReferenceEquality") // As many rows may have come as have gone.
  boolean isChanged(LakeTable table) {
    return contents().committed.get(keyOf(table.name())) != table;
  }

  private long attempt() {
    Contents open = contents();
    if (!open.isAttempting) {
      open.horizon = register.begin();
      open.isAttempting = true;
    }
    return open.horizon.newest();
  }

  void put(LakeTable table) {
    contents().present.put(keyOf(table.name()), table);
  }

  void drop(TableName table) {
    contents().present.remove(keyOf(table));
  }

  /** The attempt that has made a store. */
  static long makerOf(String store) {
    return Long.parseLong(store.replaceFirst(".*_(\\d+)_\\d+$", "$1"));
  }

  /** Makes a name stand for a new and empty store. */
  LakeTable create(TableName name, List<SqlColumn> columns) {
    String store =
        keyOf(name.name()).replaceAll("[^a-z0-9]", "_")
            + "_"
            + attempt()
            + "_"
            + ++contents().steps;
    LakeTable table = new LakeTable(name, store, columns, 0, null);
    ferry.create(table.storeName(), concat(columns, Horizon.MARKS));
    put(table);
    return table;
  }

  /** Gives a table a store of its own, with only the rows that it has. */
  LakeTable rewrite(LakeTable table) {
    String rows = "select * from " + table.relation(horizon()) + " r";
    create(table.name(), table.columns());
    if (table.rows() > 0) {
      insert(table.name(), rows);
    }
    return get(table.name());
  }

  private LakeTable toChange(TableName name) {
    LakeTable table = get(name);
    return table.retirement() == null ? table : rewrite(table);
  }

  private String marked(String query) {
    return "select *, " + attempt() + ", null, null from " + Sql.enclose(query) + " added";
  }

  /** Adds the result of a query in DuckDB. */
  long upload(TableName name, String query) {
    LakeTable table = toChange(name);
    return count(
        table,
        ferry.upload(table.storeName(), concat(table.columns(), Horizon.MARKS), marked(query)));
  }

  /** Adds the result of a query on Trino. */
  long insert(TableName name, String query) {
    LakeTable table = toChange(name);
    return count(table, trino.execute("insert into " + table.storeName() + "\n" + marked(query)));
  }

  private long count(LakeTable table, long more) {
    if (more != 0) {
      put(table.grownBy(more));
    }
    return Math.abs(more);
  }

  /**
   * Retires the rows that meet a condition for Trino, and returns them as a table without a name of
   * its own.
   *
   * @param known how many they are, if that is known. The work is then not waited for
   */
  LakeTable retire(TableName name, String condition, OptionalLong known) {
    return retire(
        name,
        sql("update {store} set {marks} where {may} and ({condition})")
            .with("condition", condition),
        known);
  }

  /** The same for a {@link Removal}, in Trino's words. */
  LakeTable retire(TableName name, String identities, String match, OptionalLong known) {
    return retire(
        name,
        sql("merge into {store} x using (select distinct * from {identities} i) y on {match} and"
                + " {may} when matched then update set {marks}")
            .with("identities", identities)
            .with("match", match),
        known);
  }

  private LakeTable retire(TableName name, Template template, OptionalLong known) {
    LakeTable table = toChange(name);
    LakeTable.Retirement retirement = new LakeTable.Retirement(attempt(), ++contents().steps);
    String statement =
        template
            .with("store", table.storeName())
            .with(
                "marks",
                Horizon.RETIRED
                    + " = "
                    + retirement.attempt()
                    + ", "
                    + Horizon.STEP
                    + " = "
                    + retirement.step())
            .with("may", horizon().mayBeRetired())
            .text();
    known.ifPresent(expected ->
        trino
            .errands()
            .add(
                table.storeName(),
                statement,
                session -> {
                  long retired = session.execute(statement);
                  if (retired != expected) {
                    throw new LoadFailure(
                        name.name()
                            + ": "
                            + expected
                            + " rows were to make way, and Trino has retired "
                            + retired
                            + ".");
                  }
                }));
    return new LakeTable(
        name,
        table.store(),
        table.columns(),
        count(table, -known.orElseGet(() -> trino.execute(statement))),
        retirement);
  }

  /** What a retirement gives that is known to find no row. */
  LakeTable retireNothing(TableName name) {
    LakeTable table = get(name);
    return new LakeTable(
        name,
        table.store(),
        table.columns(),
        0,
        new LakeTable.Retirement(attempt(), ++contents().steps));
  }

  List<Shift> shifts() {
    Contents open = contents();
    return Stream.concat(open.committed.keySet().stream(), open.present.keySet().stream())
        .distinct()
        .map(key -> new Shift(open.committed.get(key), open.present.get(key)))
        .filter(shift ->
            shift.before() == null
                || shift.after() == null
                || !shift.before().store().equals(shift.after().store()))
        .filter(shift -> requireNonNullElse(shift.before(), shift.after()).isShown())
        .toList();
  }

  /**
   * Is the last thing in the ledger's transaction. Returns the attempt that this will commit, if
   * there is one.
   */
  Optional<Horizon> record() {
    if (contents == null) {
      return Optional.empty();
    }
    trino.errands().awaitAll();
    Contents open = contents;
    if (!shifts().isEmpty()) {
      attempt();
    }
    open.committed.forEach((key, before) -> {
      LakeTable after = open.present.get(key);
      if (after == null
          || !after.store().equals(before.store())
          || !after.name().equals(before.name())) {
        register.end(before);
      }
    });
    tables().stream().filter(this::isChanged).forEach(register::put);
    if (open.isAttempting) {
      register.commit(open.horizon.newest());
    }
    return Optional.of(open.horizon).filter(horizon -> open.isAttempting);
  }

  void committed() {
    if (contents != null) {
      contents = new Contents(tables(), horizon());
    }
  }

  /** After a failure, when only the ledger can say whether the commit has gone through. */
  void forget() {
    trino.errands().abandon();
    contents = null;
  }
}
