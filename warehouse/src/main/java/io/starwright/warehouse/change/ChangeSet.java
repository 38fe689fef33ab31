package io.starwright.warehouse.change;

import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.quote;
import static java.util.Objects.requireNonNull;

import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.DuckDb;
import io.starwright.warehouse.sql.Rows;
import io.starwright.warehouse.sql.SqlColumn;
import io.starwright.warehouse.sql.TableName;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** All that one load does to the warehouse. */
public final class ChangeSet {

  private final Database database;
  private final int loadId;
  private final Map<TableName, List<SqlColumn>> existing;
  private final Set<TableName> owned;
  private final List<Draft> drafts = new ArrayList<>();

  public ChangeSet(Database database, int loadId) {
    this.database = database;
    this.loadId = loadId;
    this.existing = DuckDb.tables(database);
    this.owned = Journal.ownedTables(database);
  }

  /** The columns that a table has now; none if it does not exist. */
  public List<SqlColumn> columnsOf(TableName table) {
    return existing.getOrDefault(table.folded(), List.of());
  }

  public boolean exists(TableName table) {
    return existing.containsKey(table.folded());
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
    Draft draft = new Draft(database, table, loadId, exists(storedAs) ? storedAs : null);
    List<SqlColumn> before = columnsOf(storedAs);
    Set<String> names = new HashSet<>(SqlColumn.namesOf(before));
    if (!before.equals(table.columns())
        || !storedAs.equals(table.name())
        || table.columnNames().stream().anyMatch(carried::containsKey)) {
      draft.rewrite(
          rows ->
              "(select "
                  + each(
                      table.columns(),
                      column ->
                          column.holding(
                              carried.getOrDefault(
                                  column.name(),
                                  names.contains(column.name()) ? quote(column.name()) : "null")))
                  + " from "
                  + rows
                  + " earlier)");
    }
    drafts.add(draft);
    return draft;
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
    return owned.stream().filter(table -> exists(table) && !claimed.contains(table)).toList();
  }

  /** The tables of the star that would be created, reshaped or dropped, in words. */
  public List<String> describe() {
    List<String> lines = new ArrayList<>();
    for (Draft draft : drafts) {
      Table table = draft.table();
      TableName old = draft.storedAs();
      if (!table.name().isInternal()
          && (old == null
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
          statements.add(table.delete(draft.removed()));
        }
        draft.additions().forEach(rows -> statements.add(table.insert(rows)));
      }
    }
    return statements;
  }

  /**
   * Writes the changes, and what undo needs to take them back. The caller holds the transaction.
   */
  public void apply() {
    Journal journal = new Journal(database, loadId);
    // All old tables go before any new one comes, since one may take over another's name.
    Map<Draft, Rows> replacements = new LinkedHashMap<>();
    for (Draft draft : drafts) {
      if (draft.isRewritten()) {
        replacements.put(
            draft, database.work("replacement", "select * from " + draft.future() + " f"));
        TableName old = requireNonNull(draft.storedAs());
        journal.drop(old, isForeign(old) ? Journal.Action.TAKEN_OVER : Journal.Action.DROPPED);
      }
    }
    abandoned().forEach(table -> journal.drop(table, Journal.Action.DROPPED));
    // Facts go first, while their staged rows are still in memory: reading any other would push
    // them out.
    List<Draft> lastFirst = new ArrayList<>(drafts);
    Collections.reverse(lastFirst);
    for (Draft draft : lastFirst) {
      Table table = draft.table();
      Rows replacement = replacements.get(draft);
      if (replacement != null) {
        journal.create(table, Journal.Action.REPLACED);
        database.execute(table.insert("select * from " + replacement));
        continue;
      }
      if (draft.storedAs() != null && draft.hasChanges()) {
        journal.edit(table, draft.hasRemovals() ? draft.removed() : null);
      } else if (draft.storedAs() == null && (draft.hasChanges() || !table.name().isInternal())) {
        journal.create(table, Journal.Action.CREATED);
      }
      draft.additions().forEach(rows -> database.execute(table.insert(rows)));
    }
    journal.save();
  }
}
