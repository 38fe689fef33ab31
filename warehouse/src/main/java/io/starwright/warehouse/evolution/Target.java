package io.starwright.warehouse.evolution;

import static java.util.Objects.requireNonNull;

import io.starwright.config.model.Column;
import io.starwright.warehouse.change.ChangeSet;
import io.starwright.warehouse.change.Draft;
import io.starwright.warehouse.change.Table;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.Layout;
import io.starwright.warehouse.sql.SqlColumn;
import io.starwright.warehouse.sql.TableName;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A dimension, fact or aggregate as it passes from the stored model to the current one. */
public final class Target {

  private final ChangeSet changes;
  private final Definition current;
  private final @Nullable Definition stored;
  private final Map<String, Carried> carried;
  private final boolean rebuilt;

  Target(
      ChangeSet changes,
      Definition current,
      @Nullable Definition stored,
      Map<String, Carried> carried,
      boolean rebuilt) {
    this.changes = changes;
    this.current = current;
    this.stored = stored;
    this.carried = carried;
    this.rebuilt = rebuilt;
  }

  public String id() {
    return current.id();
  }

  public TableName table() {
    return current.table();
  }

  /** A bridge as the pairs that it keeps see it. */
  public Target ofPairs() {
    return new Target(
        changes,
        current.ofSourceRows(),
        stored == null ? null : stored.ofSourceRows(),
        carried,
        rebuilt);
  }

  Definition definition() {
    return current;
  }

  /** Whether this load starts it, so that none of its tables has a stored row. */
  public boolean isNew() {
    return stored == null;
  }

  /** Whether the table was dropped behind Starwright's back. */
  public boolean isLost() {
    return stored != null && !changes.exists(stored.table());
  }

  /**
   * Whether its table in the star is not to be trusted: it is gone, or the user has asked to
   * rebuild it.
   */
  public boolean needsRepair() {
    return stored != null && (rebuilt || isLost());
  }

  /**
   * Changes whenever a column or reference starts empty, so that the files are read again to fill
   * it.
   */
  public String generation() {
    return String.valueOf(
        current.parts().stream().mapToInt(Definition.Part::addedIn).max().orElse(0));
  }

  /** Whether all its stored rows must be derived again. */
  public boolean isRedefined() {
    return stored == null || needsRepair() || !stored.digest().equals(current.digest());
  }

  /** Whether its rows are now told apart by other columns. */
  public boolean hasNewIdentity() {
    return stored != null && !stored.identity().equals(current.identity());
  }

  /** The load that added a column to the existing table; zero if it was always there. */
  public int addedIn(Column column) {
    return current.part(column.name(), false).orElseThrow().addedIn();
  }

  /** Whether stored values of computed columns may differ from what their expressions now give. */
  public boolean hasStaleExpressions() {
    Definition before = stored;
    return before != null
        && current.parts().stream()
            .anyMatch(part ->
                !part.expression().isEmpty()
                    && (rebuilt
                        || !before
                            .part(part.name(), false)
                            .map(Definition.Part::expression)
                            .orElse("")
                            .equals(part.expression())));
  }

  /** Starts the changes to its table in the star. */
  public Draft draft(Table table) {
    return carry(table, stored == null ? table.name() : stored.table());
  }

  /**
   * Starts the changes to a table whose rows are derived, and so are not carried to a new shape.
   */
  public Draft draftAnew(Table table) {
    TableName storedAs =
        stored == null || table.name().isInternal() ? table.name() : stored.table();
    Map<String, String> nulls = new HashMap<>();
    if (!changes.columnsOf(storedAs).equals(table.columns())) {
      table.columnNames().forEach(column -> nulls.put(column, "null"));
    }
    return changes.draft(table, storedAs, nulls);
  }

  /** Whether its stored rows have columns in junk dimensions. */
  public boolean hadJunk() {
    return stored != null && changes.exists(TableName.etl(id(), StoredRows.FLAGS));
  }

  /** Its stored rows with these columns, wherever they were kept, for DuckDB to read. */
  public String storedRows(Database database, List<SqlColumn> columns) {
    return StoredRows.of(changes, requireNonNull(stored)).carriedTo(database, columns, carried);
  }

  /** A name for a column that stays when the column is renamed. */
  public String originalName(Column column) {
    return current.part(column.name(), false).orElseThrow().originalName();
  }

  /** Starts the changes to one of the tables that it keeps in {@code etl}. */
  public Draft draft(String purpose, List<SqlColumn> columns, List<String> identity) {
    Table table = Table.stamped(TableName.etl(id(), purpose), columns, identity);
    // A few changes then find their rows without a scan. Natural keys may be too long for an index.
    if (identity.stream().allMatch(column -> column.matches("_key(_id)?|_member_id|_at|_since"))) {
      table = table.with(Layout.NONE.searchedBy(identity));
    }
    return carry(table, table.name());
  }

  /** The same for one that users read, and that has the dimension's name after a prefix. */
  public Draft draftNamed(String prefix, List<SqlColumn> columns, List<String> identity) {
    return carry(
        Table.stamped(TableName.etl(prefix + current.name()), columns, identity)
            .with(Layout.NONE.searchedBy(identity)),
        TableName.etl(prefix + (stored == null ? current : stored).name()));
  }

  private Draft carry(Table table, TableName storedAs) {
    List<String> existing = SqlColumn.namesOf(changes.columnsOf(storedAs));
    Map<String, String> applicable = new HashMap<>();
    // Not every table of the target has every column: an input's table has only its own.
    carried.forEach((column, value) -> {
      if (value.reads() == null || existing.contains(value.reads())) {
        applicable.put(column, value.expression());
      }
    });
    Draft draft = changes.draft(table, storedAs, applicable);
    if (isNew()) {
      draft.clear();
    }
    return draft;
  }
}
