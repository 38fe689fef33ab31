package io.starwright.warehouse.change;

import static io.starwright.warehouse.sql.Sql.concat;
import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.quote;
import static java.util.Objects.requireNonNull;

import io.starwright.warehouse.sql.Catalog;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.SqlColumn;
import io.starwright.warehouse.sql.TableName;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** All that one load does to the warehouse. */
public final class ChangeSet {

  private final Database database;
  private final int loadId;
  private final Function<TableName, Optional<Catalog.Entry>> existing;
  private final Catalog catalog;
  private final Set<TableName> rearranged = new HashSet<>();
  private final Map<Table, Long> written = new LinkedHashMap<>();
  private final Set<TableName> owned;
  private final List<Draft> drafts = new ArrayList<>();

  public ChangeSet(Database database, int loadId) {
    this.database = database;
    this.loadId = loadId;
    this.catalog = database.catalog();
    this.existing = catalog.finder();
    this.owned = Journal.ownedTables(database);
  }

  /** The columns that a table has now; none if it does not exist. */
  public List<SqlColumn> columnsOf(TableName table) {
    return exists(table) ? entryOf(table).columns() : List.of();
  }

  private Catalog.Entry entryOf(TableName table) {
    return existing.apply(table.folded()).orElseThrow();
  }

  public boolean exists(TableName table) {
    return existing.apply(table.folded()).isPresent();
  }

  /** Whether a table exists that Starwright did not make. */
  public boolean isForeign(TableName table) {
    return exists(table) && !owned.contains(table.folded());
  }

  public Draft draft(Table table) {
    return draft(table, table.name(), Map.of());
  }

  /**
   * Starts the changes to a table. If its name or columns differ from the stored table's, it will
   * be written anew.
   *
   * @param carried expressions over the stored table for columns that do not just keep their values
   */
  public Draft draft(Table table, TableName storedAs, Map<String, String> carried) {
    TableName old = exists(storedAs) ? entryOf(storedAs).name() : null;
    Draft draft = new Draft(database, table, loadId, old);
    if (old != null && !catalog.suits(old, table.layout())) {
      rearranged.add(old);
    }
    List<SqlColumn> before = columnsOf(storedAs);
    Set<String> names = new HashSet<>(SqlColumn.namesOf(before));
    if (!before.equals(table.columns())
        || rearranged.contains(old)
        || !table.name().equals(old)
        || table.columnNames().stream().anyMatch(carried::containsKey)) {
      // A value that changes its type is converted by DuckDB, as an incoming one would be.
      boolean converts =
          table.columns().stream()
              .anyMatch(column -> {
                String expression = carried.getOrDefault(column.name(), quote(column.name()));
                return before.stream()
                    .anyMatch(earlier ->
                        expression.contains(quote(earlier.name()))
                            && !earlier.type().equals(column.type()));
              });
      draft.rewrite(rows ->
          "(select "
              + each(
                  table.columns(),
                  column ->
                      column.holding(
                          carried.getOrDefault(
                              column.name(),
                              names.contains(column.name()) ? quote(column.name()) : "null")))
              + " from "
              + (converts ? database.fetch(rows) : rows)
              + " earlier)");
    }
    drafts.add(draft);
    return draft;
  }

  /** The changes that have been started for a table. */
  public Draft draftOf(TableName table) {
    return drafts.stream()
        .filter(draft -> draft.table().name().equals(table))
        .findFirst()
        .orElseThrow();
  }

  /** Tables that Starwright made and that no part of the model asks for any more. */
  private List<TableName> abandoned() {
    Set<TableName> claimed = new HashSet<>();
    for (Draft draft : drafts) {
      TableName storedAs = draft.storedAs();
      if (storedAs != null) {
        claimed.add(storedAs.folded());
      }
    }
    return owned.stream()
        .filter(table -> exists(table) && !claimed.contains(table))
        .map(table -> entryOf(table).name())
        .toList();
  }

  /** The tables of the star that would be created, reshaped or dropped, in words. */
  public List<String> describe() {
    List<String> lines = new ArrayList<>();
    for (Draft draft : drafts) {
      Table table = draft.table();
      TableName old = draft.storedAs();
      if (!table.name().isInternal()
          && (old == null
              || rearranged.contains(old)
              || !old.equals(table.name())
              || !columnsOf(old).equals(table.columns()))) {
        lines.add(
            (old == null ? "create " : "reshape ")
                + table.name().name()
                + " ("
                + each(
                    table.columns().stream()
                        .filter(column -> !column.name().startsWith("_"))
                        .toList(),
                    column -> column.name() + " " + column.type().toLowerCase(Locale.ROOT))
                + ")");
      }
    }
    abandoned().stream()
        .filter(table -> !table.isInternal())
        .map(table -> "drop " + table.name())
        .sorted()
        .forEach(lines::add);
    return lines;
  }

  public boolean changesRows() {
    return drafts.stream().anyMatch(Draft::hasChanges);
  }

  /** The statements that would change rows, leaving aside those that keep before-images. */
  public List<String> statements() {
    List<String> statements = new ArrayList<>();
    for (Draft draft : drafts) {
      Table table = draft.table();
      if (draft.isRewritten()) {
        statements.add(
            "create or replace table " + table.name() + " as select * from " + draft.future());
      } else {
        if (draft.hasRemovals()) {
          statements.add(table.removal(database, draft.removed()).statement());
        }
        draft.additions().forEach(rows -> statements.add(table.insert(rows)));
      }
    }
    return statements;
  }

  /** Whether a table must make way for a new one, as opposed to having its rows changed. */
  private boolean isReshaped(Draft draft) {
    TableName old = draft.storedAs();
    return old != null
        && draft.isRewritten()
        && (isForeign(old)
            || !old.equals(draft.table().name())
            || !columnsOf(old).equals(draft.table().columns())
            || rearranged.contains(old));
  }

  private boolean staysInPlace(Draft draft) {
    return draft.storedAs() != null && !isReshaped(draft);
  }

  private List<TableName> outgoing() {
    return concat(
        drafts.stream()
            .filter(this::isReshaped)
            .map(draft -> requireNonNull(draft.storedAs()))
            .toList(),
        abandoned());
  }

  /** Says that the changes are meant to be {@linkplain #apply applied}, once they are known. */
  public void expectApplying() {
    drafts.stream()
        .filter(draft -> staysInPlace(draft) && !draft.isRewritten())
        .forEach(draft -> catalog.expectChanges(draft.place(), draft.table().layout()));
  }

  /**
   * Writes the changes, and what undo needs to take them back, in one transaction.
   *
   * @param verify runs once all rows are in their {@linkplain Draft#place place}, and before any
   *     reader must wait
   */
  public void apply(Runnable verify) {
    List<TableName> outgoing = outgoing();
    catalog.loosen(outgoing);
    database.transaction(() -> {
      Journal journal = new Journal(database, loadId);
      outgoing.forEach(old ->
          journal.retire(old, isForeign(old) ? Journal.Action.TAKEN_OVER : Journal.Action.DROPPED));
      // A table with changes that await their foreign keys' checks cannot be indexed.
      drafts.stream()
          .filter(this::staysInPlace)
          .forEach(draft -> catalog.index(draft.place(), draft.place(), draft.table().layout()));
      // Facts go first, while their staged rows are still in memory: reading any other would
      // push them out.
      List<Draft> lastFirst = new ArrayList<>(drafts);
      Collections.reverse(lastFirst);
      lastFirst.forEach(draft -> write(draft, journal));
      journal.save();
      new TableVersions(database)
          .noteLoad(loadId, drafts.stream().filter(this::isWritten).toList(), outgoing);
      verify.run();
      journal.exchange();
      catalog.seal();
    });
  }

  private boolean isWritten(Draft draft) {
    return draft.storedAs() == null
        || draft.isRewritten()
        || written.getOrDefault(draft.table(), 0L) > 0;
  }

  private void write(Draft draft, Journal journal) {
    Table table = draft.table();
    List<String> rows = draft.additions();
    if (draft.isRewritten()) {
      draft.displace(database.count(draft.stored()));
    }
    if (draft.storedAs() == null) {
      if (!draft.hasChanges() && table.name().isInternal()) {
        return;
      }
      // It may take over the name of a table that goes.
      draft.moveTo(exists(table.name()) ? journal.replace(table) : journal.create(table));
    } else if (isReshaped(draft)) {
      draft.moveTo(journal.replace(table));
      rows = List.of("select * from " + draft.future() + " f");
    } else if (draft.isRewritten()) {
      rows =
          draft.startsEmpty()
              ? rows
              : List.of(
                  "select * from "
                      + database.work("replacement", "select * from " + draft.future() + " f"));
      journal.empty(table);
    } else if (draft.hasChanges()) {
      draft.displace(journal.edit(table, draft.hasRemovals() ? draft.removed() : null));
    }
    long added = 0;
    for (String query : rows) {
      catalog.makeRoom(draft.place(), table.layout(), query);
      added += database.insert(draft.place(), table.columns(), query);
    }
    if (!staysInPlace(draft)) {
      catalog.index(draft.place(), table.name(), table.layout());
    }
    written.put(table, added + draft.displaced());
  }

  /** After the commit: sees to statistics and foreign keys. */
  public void tidy() {
    written.forEach((table, rows) -> catalog.tidy(table.name(), table.layout(), rows));
  }
}
