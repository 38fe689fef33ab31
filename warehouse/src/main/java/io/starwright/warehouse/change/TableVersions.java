package io.starwright.warehouse.change;

import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.literal;
import static io.starwright.warehouse.sql.Sql.names;
import static io.starwright.warehouse.sql.Sql.quote;
import static io.starwright.warehouse.sql.Sql.sql;
import static io.starwright.warehouse.sql.Sql.timestamp;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toSet;

import io.starwright.warehouse.sql.Catalog;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.SqlColumn;
import io.starwright.warehouse.sql.TableName;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * {@code etl.table_versions}: a row for each change to a table of the star, written in the
 * transaction of that change. Undo never touches it, so a number is not used twice.
 */
public final class TableVersions {

  /**
   * The newest row of each table that is there. An undone move to another schema leaves an empty
   * table of the same name behind, which has the lower number.
   */
  public static final String CURRENT =
      """
      select * from (
        select v.*, row_number() over (partition by v.table_name order by v.version desc) as recency
        from etl.table_versions v join etl.owned_tables o on o.table_schema = v.table_schema and o.table_name = v.table_name) v
      where recency = 1
      """;

  /** A whole row, to carry it past a restore. */
  public record Kept(TableVersion version, @Nullable String targetId) {}

  private record Changed(TableName table, @Nullable String dimension) {}

  private final Database database;

  public TableVersions(Database database) {
    this.database = database;
  }

  /** The tables that users read, which leaves persistent staging out. */
  public List<TableVersion> current() {
    return database.list(CURRENT + " order by v.table_name", TableVersion::read);
  }

  /**
   * Notes what a load has written. The tables that make way must still be in their places.
   *
   * @param drafts those that have changed a row, or have been written anew
   * @param outgoing the tables that make way, and that an undo would bring back
   */
  void noteLoad(int loadId, List<Draft> drafts, List<TableName> outgoing) {
    List<Draft> ofStar =
        drafts.stream().filter(draft -> !draft.table().name().isInternal()).toList();
    Map<TableName, Changed> changed = new LinkedHashMap<>();
    for (Draft draft : ofStar) {
      TableName table = draft.table().name().folded();
      if (!isStaging(draft.table()) && !isAsBefore(draft, loadId)) {
        changed.put(table, new Changed(table, dimensionOf(draft.table())));
      }
    }
    Set<TableName> gone =
        outgoing.stream().map(TableName::folded).collect(toCollection(HashSet::new));
    ofStar.forEach(draft -> gone.remove(draft.table().name().folded()));
    if (!gone.isEmpty()) {
      where("true").stream()
          .filter(earlier -> gone.contains(earlier.table()))
          .forEach(earlier -> changed.put(earlier.table(), earlier));
    }
    raise(changed.values(), "load", loadId);
  }

  private static boolean isStaging(Table table) {
    return table.name().name().startsWith("stg_") && table.columnNames().contains("_load_id");
  }

  /** That of a dimension which the model does not declare, such as {@code date}, is in its key. */
  private static @Nullable String dimensionOf(Table table) {
    String first = table.columnNames().get(0);
    return table.identity().equals(List.of(first)) && first.endsWith("_key")
        ? first.substring(0, first.length() - "_key".length())
        : null;
  }

  /** Whether a table that was written anew shows what it did. Facts are too many to compare. */
  private boolean isAsBefore(Draft draft, int loadId) {
    TableName name = draft.table().name();
    if (!draft.isRewritten()
        || !name.equals(draft.storedAs())
        || database.hasRows(
            "etl.targets", "kind = 'fact' and table_name = " + literal(name.name()))) {
      return false;
    }
    TableName before = draft.place().equals(name) ? Journal.imageOf(database, name, loadId) : name;
    List<SqlColumn> columns = visible(draft.table().columns());
    if (!columns.equals(visible(database.describe("select * from " + before)))) {
      return false;
    }
    return database.count(before) == database.count(draft.place())
        && !database.hasRows(
            sql("(select {columns} from {before} except all select {columns} from {after})")
                .with("columns", names(SqlColumn.namesOf(columns)))
                .with("before", before)
                .with("after", draft.place())
                .text(),
            "true");
  }

  /** The columns that are not Starwright's own. */
  public static List<SqlColumn> visible(List<SqlColumn> columns) {
    return columns.stream().filter(column -> !column.name().startsWith("_")).toList();
  }

  /** What a load has changed, its undo changes again. The tables that return are numbered last. */
  void noteUndo(int loadId, Collection<TableName> returning) {
    Set<TableName> back = returning.stream().map(TableName::folded).collect(toSet());
    List<Changed> changed =
        where(
            "cause = 'load' and load_id = "
                + loadId
                + " and (table_schema, table_name) in (select table_schema, table_name from"
                + " etl.owned_tables)");
    raise(changed.stream().filter(table -> !back.contains(table.table())).toList(), "undo", loadId);
    raise(changed.stream().filter(table -> back.contains(table.table())).toList(), "undo", loadId);
  }

  /**
   * Erases a member, and notes the dimensions that this has changed. Any other table counts as
   * changed, so that no copy of it can keep a value.
   */
  public <T> T noteErasure(Supplier<T> erasure) {
    List<TableVersion> tables = current();
    Map<TableName, Long> before = valueCounts(tables);
    T result = erasure.get();
    Map<TableName, Long> after = valueCounts(tables);
    raise(
        tables.stream()
            .filter(table ->
                table.dimension() == null
                    || !Objects.equals(before.get(table.table()), after.get(table.table())))
            .map(table -> new Changed(table.table(), table.dimension()))
            .toList(),
        "forget",
        null);
    return result;
  }

  /** An erasure only empties values, so it shows in how many a dimension has. */
  private Map<TableName, Long> valueCounts(List<TableVersion> tables) {
    Map<TableName, Catalog.Entry> stored = database.catalog().tables();
    Map<TableName, Long> counts = new HashMap<>();
    for (TableVersion version : tables) {
      Catalog.Entry table = stored.get(version.table());
      if (version.dimension() != null && table != null) {
        String sum =
            visible(table.columns()).stream()
                .map(column -> "count(" + quote(column.name()) + ")")
                .collect(joining(" + "));
        counts.put(version.table(), database.number("select " + sum + " from " + table.name()));
      }
    }
    return counts;
  }

  /** The newest row of every table that there has ever been. */
  public List<Kept> newest() {
    return database.list(
        "select * from (select *, row_number() over (partition by table_schema, table_name order by"
            + " version desc) as place from etl.table_versions) v where place = 1",
        row -> new Kept(TableVersion.read(row), row.getString("target_id")));
  }

  /** After a restore: goes on from the numbers that the warehouse had reached before it. */
  public void noteRestore(List<Kept> given) {
    database.transaction(() -> goOnFrom(given));
  }

  private void goOnFrom(List<Kept> given) {
    Set<Kept> restored = Set.copyOf(newest());
    List<Kept> lost = given.stream().filter(kept -> !restored.contains(kept)).toList();
    Set<TableName> names = lost.stream().map(kept -> kept.version().table()).collect(toSet());
    List<Changed> changed =
        current().stream()
            .filter(table -> names.contains(table.table()))
            .map(table -> new Changed(table.table(), table.dimension()))
            .toList();
    for (Kept kept : lost) {
      TableVersion version = kept.version();
      database.execute(
          """
          insert into etl.table_versions (table_schema, table_name, dimension, target_id, version, token, cause)
          select ?, ?, cast(? as varchar), cast(? as varchar), ?, ?, 'lost'
          where not exists (select 1 from etl.table_versions where table_name = ? and version = ?)
          """,
          version.table().schema(),
          version.table().name(),
          version.dimension(),
          kept.targetId(),
          version.number(),
          version.token(),
          version.table().name(),
          version.number());
    }
    raise(changed, "restore", null);
  }

  private List<Changed> where(String condition) {
    return database.list(
        "select table_schema, table_name, max(dimension) from etl.table_versions where "
            + condition
            + " group by 1, 2",
        row -> new Changed(new TableName(row.getString(1), row.getString(2)), row.getString(3)));
  }

  /** A dimension that is renamed, or moves to another table, counts on from where it was. */
  private void raise(Collection<Changed> tables, String cause, @Nullable Integer loadId) {
    if (tables.isEmpty()) {
      return;
    }
    database.execute(
        sql("""
        insert into etl.table_versions
        select c.table_schema, c.table_name, case coalesce(t.kind, 'junk') when 'dimension' then t.name when 'junk' then c.dimension end, t.target_id,
          1 + coalesce((select max(v.version) from etl.table_versions v
                        where v.table_name = c.table_name or v.target_id = t.target_id or v.dimension = c.dimension), 0),
          c.token, {cause}, {load}, {now}
        from (values {changed}) c (table_schema, table_name, dimension, token)
        left join etl.targets t on lower(t.table_schema) = c.table_schema and lower(t.table_name) = c.table_name
        """)
            .with(
                "changed",
                each(
                    tables,
                    table ->
                        "("
                            + literal(table.table().schema())
                            + ", "
                            + literal(table.table().name())
                            + ", "
                            + (table.dimension() == null
                                ? "cast(null as varchar)"
                                : literal(table.dimension()))
                            + ", "
                            + literal(UUID.randomUUID().toString())
                            + ")"))
            .with("cause", literal(cause))
            .with("load", "cast(" + loadId + " as integer)")
            .with("now", timestamp(Instant.now()))
            .text());
  }
}
