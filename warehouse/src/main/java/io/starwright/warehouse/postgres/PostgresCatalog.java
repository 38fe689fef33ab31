package io.starwright.warehouse.postgres;

import static io.starwright.warehouse.sql.Sql.concat;
import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.quote;
import static io.starwright.warehouse.sql.Sql.sql;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.starwright.config.model.Partitioning;
import io.starwright.config.model.WarehouseSettings;
import io.starwright.config.syntax.Entry;
import io.starwright.warehouse.sql.Catalog;
import io.starwright.warehouse.sql.Comments;
import io.starwright.warehouse.sql.Layout;
import io.starwright.warehouse.sql.LoadFailure;
import io.starwright.warehouse.sql.SqlColumn;
import io.starwright.warehouse.sql.TableName;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The tables of a PostgreSQL database. Only {@link Exchange} ever keeps a reader waiting. */
public final class PostgresCatalog implements Catalog {

  /** The share of a table's rows that must change before its statistics are taken again. */
  private static final double STALE = 0.1;

  /**
   * The usual 30,000 rows take five times as long, which autovacuum can afford and a load cannot.
   */
  private static final int SAMPLE = 9000;

  private final PostgresDatabase database;
  private final Server server;
  private final WarehouseSettings.PostgreSql settings;
  private final Replicas replicas;
  private final Exchange exchange;
  private final Chores chores;
  private final Set<TableName> unseen = new HashSet<>();

  /**
   * Those of the unseen tables without partitions that were made since anything was last written.
   */
  private final Map<TableName, Layout> blank = new HashMap<>();

  PostgresCatalog(
      PostgresDatabase database,
      WarehouseSettings.PostgreSql settings,
      Replicas replicas,
      Chores chores) {
    this.database = database;
    this.chores = chores;
    this.server = database.server();
    this.settings = settings;
    this.replicas = replicas;
    this.exchange = new Exchange(server, settings.link().timeout());
  }

  @Override
  public Map<TableName, Entry> tables() {
    return tables(
        "n.nspname not in ('etl_undo', 'etl_workflows', 'information_schema') and not"
            + " starts_with(n.nspname, 'pg_')");
  }

  @Override
  public Map<TableName, Entry> beforeImages() {
    return tables("n.nspname = 'etl_undo'");
  }

  private Map<TableName, Entry> tables(String condition) {
    return Catalog.byTable(
        server.list(
            sql("""
            select n.nspname, c.relname, a.attname, format_type(a.atttypid, a.atttypmod)
            from pg_class c join pg_namespace n on n.oid = c.relnamespace join pg_attribute a on a.attrelid = c.oid
            where c.relkind in ('r', 'p', 'v', 'm', 'f') and not c.relispartition and a.attnum > 0 and not a.attisdropped and {condition}
            order by c.oid, a.attnum
            """)
                .with("condition", condition)
                .text(),
            row ->
                Map.entry(
                    new TableName(row.getString(1), row.getString(2)),
                    Types.fromServer(row.getString(3), row.getString(4)))));
  }

  @Override
  public boolean has(TableName table) {
    return !server
        .texts(
            "select 1 from pg_class c join pg_namespace n on n.oid = c.relnamespace where nspname ="
                + " ? and relname = ?",
            table.schema(),
            table.name())
        .isEmpty();
  }

  @Override
  public Map<String, Comments> comments(String schema) {
    return server
        .channel()
        .query(
            """
            select c.relname, a.attname, d.description
            from pg_class c join pg_namespace n on n.oid = c.relnamespace
            cross join lateral (select 0 as attnum, '' as attname
              union all select attnum, attname from pg_attribute where attrelid = c.oid and attnum > 0 and not attisdropped) a
            left join pg_description d on d.objoid = c.oid and d.classoid = cast('pg_class' as regclass) and d.objsubid = a.attnum
            where n.nspname = ? and c.relkind in ('r', 'p') and not c.relispartition
            """,
            Comments::byTable,
            schema);
  }

  @Override
  public void comment(TableName table, Comments comments) {
    if (!comments.texts().isEmpty()) {
      server.script(String.join(";\n", comments.statements(table)));
    }
  }

  @Override
  public long bytesOnDisk(Collection<TableName> tables) {
    return tables.stream()
        .mapToLong(table ->
            server
                .list(
                    "select coalesce((select sum(pg_total_relation_size(relid)) from"
                        + " pg_partition_tree(t)), pg_total_relation_size(t)) from"
                        + " to_regclass(?) t",
                    row -> row.getLong(1),
                    table.toString())
                .get(0))
        .sum();
  }

  @Override
  public boolean holdsNul() {
    return false;
  }

  @Override
  public void createSchema(String schema) {
    server.createSchema(schema);
  }

  static void requireShortNames(TableName table, List<SqlColumn> columns) {
    for (String name : concat(List.of(table.name()), SqlColumn.namesOf(columns))) {
      if (name.getBytes(UTF_8).length > WarehouseSettings.PostgreSql.LONGEST_NAME_IN_BYTES) {
        throw new LoadFailure(
            table.name()
                + ": the name '"
                + name
                + "' is too long for PostgreSQL, which keeps "
                + WarehouseSettings.PostgreSql.LONGEST_NAME_IN_BYTES
                + " bytes. Shorten what it is made of.");
      }
    }
  }

  @Override
  public void create(TableName table, List<SqlColumn> columns, Layout layout) {
    requireShortNames(table, columns);
    createSchema(table.schema());
    server.later(creation(table, columns, layout));
    replicas.lose(table.toString());
    unseen.add(table);
    if (layout.partitioning() == null) {
      blank.put(table, layout);
    }
  }

  private static String creation(TableName table, List<SqlColumn> columns, Layout layout) {
    return "create table "
        + table
        + " ("
        + each(
            columns,
            column ->
                column.definition()
                    + (Indexes.primaryKey(layout).contains(column.name()) ? " not null" : ""))
        + ")"
        + Partitions.clause(layout);
  }

  /**
   * Takes some last columns off a table that has just been made, so that they can be added after
   * its rows. The server then keeps their one value in its catalog, and not in each row.
   *
   * @return those that it has taken off
   */
  List<SqlColumn> shorten(TableName table, List<SqlColumn> columns, Set<SqlColumn> constant) {
    Layout layout = blank.get(table);
    if (layout == null) {
      return List.of();
    }
    // Whoever follows the server's log would not see the value, so a user's column is never one.
    int kept =
        columns.size()
            - (int)
                columns.reversed().stream()
                    .takeWhile(column ->
                        constant.contains(column)
                            && column.name().startsWith("_")
                            && !layout.primaryKey().contains(column.name()))
                    .count();
    if (kept < columns.size()) {
      server.later(
          "drop table " + table + "; " + creation(table, columns.subList(0, kept), layout));
    }
    return columns.subList(kept, columns.size());
  }

  /** After this, no table is taken to be as it was made. */
  void noteWriting() {
    blank.clear();
  }

  /** Whether the present transaction has made a table, so that no reader can be using it. */
  boolean isUnseen(TableName table) {
    return unseen.contains(table);
  }

  void endTransaction() {
    unseen.clear();
    blank.clear();
  }

  @Override
  public boolean suits(TableName table, Layout layout) {
    return table.isInternal()
        || (Indexes.of(server, table).hasPrimaryKeyOf(layout)
            && new Partitions(server, table).follow(layout)
            && !(settings.hasForeignKeys()
                && new ForeignKeys(server, table).strayFrom(layout.foreignKeys())));
  }

  /** A table that is loaded only once never needs its aids. */
  @Override
  public void expectChanges(TableName table, Layout layout) {
    if (!layout.aids().isEmpty()) {
      chores.add(other ->
          other
              .channel()
              .inTransaction(() -> {
                Indexes.of(other, table).completeAids(layout);
                other.settle();
                return table;
              }));
    }
  }

  @Override
  public void makeRoom(TableName table, Layout layout, String query) {
    Partitioning partitioning = layout.partitioning();
    if (partitioning != null) {
      new Partitions(server, table)
          .cover(
              partitioning,
              database.list(
                  "select distinct "
                      + quote(partitioning.by().keyColumn())
                      + " from ("
                      + query
                      + ") q",
                  row -> row.getLong(1)));
    }
  }

  @Override
  public void index(TableName table, TableName finalName, Layout layout) {
    noteWriting();

    if (!table.isInternal()) {
      (isUnseen(table) ? Indexes.none(server, table) : Indexes.of(server, table))
          .complete(inForce(layout), finalName);
    }
  }

  /** Without an index on a foreign key, each member that goes would cost a scan of the fact. */
  private Layout inForce(Layout layout) {
    List<Layout.ForeignKey> keys = settings.hasForeignKeys() ? layout.foreignKeys() : List.of();
    return new Layout(
        layout.primaryKey(),
        concat(layout.indexes(), keys.stream().map(key -> List.of(key.column())).toList()).stream()
            .distinct()
            .toList(),
        layout.aids(),
        keys,
        layout.partitioning());
  }

  @Override
  public void loosen(Collection<TableName> outgoing) {

    chores.await();
    outgoing.stream()
        .filter(this::has)
        .forEach(table -> drop(table, new ForeignKeys(server, table).allRemovals()));
  }

  private void drop(TableName table, List<String> statements) {
    if (!statements.isEmpty()) {
      exchange.briefly(List.of(table), () -> statements.forEach(server::execute));
    }
  }

  @Override
  public void exchange(Map<TableName, TableName> outgoing, Map<TableName, TableName> incoming) {
    if (!outgoing.isEmpty() || !incoming.isEmpty()) {
      concat(outgoing.keySet(), incoming.values())
          .forEach(table -> replicas.lose(table.toString()));
      handOnComments(outgoing.keySet(), incoming);
      exchange.run(outgoing, incoming);
    }
  }

  @Override
  public void forgetSamples(TableName table) {
    chores.await();
    server.execute("analyze " + table);
    // That leaves the statistics of an empty table as they were. To give a column its own type
    // again ends them.
    drop(
        table,
        server.texts(
            sql("""
            select format('alter table %s alter %I type %s', cast(attrelid as regclass), a.attname, format_type(atttypid, atttypmod))
            from pg_stats s join pg_attribute a on a.attrelid = cast(? as regclass) and a.attname = s.attname
            where s.schemaname = ? and s.tablename = ? and not exists (select from {table})
              and not exists (select from pg_depend where refobjid = a.attrelid and classid = cast('pg_rewrite' as regclass))
              and not exists (select from pg_partitioned_table where partrelid = a.attrelid)
            """)
                .with("table", table)
                .text(),
            table.toString(),
            table.schema(),
            table.name()));
  }

  @Override
  public void seal() {
    new Readers(server, settings.readers()).grant();
    exchange.checkConstraints();
  }

  @Override
  public void tidy(TableName table, Layout layout, long changedRows) {
    if (!table.isInternal()) {
      List<Layout.ForeignKey> wanted = inForce(layout).foreignKeys();
      ForeignKeys keys = new ForeignKeys(server, table);
      drop(
          table,
          concat(Indexes.of(server, table).removals(inForce(layout)), keys.removals(wanted)));
      keys.complete(wanted);
    }

    if (changedRows > 0) {
      chores.add(other -> {
        if (changedRows
            >= STALE
                * other
                    .list(
                        "select reltuples from pg_class where oid = cast(? as regclass)",
                        row -> row.getDouble(1),
                        table.toString())
                    .get(0)) {
          if (table.isInternal()) {
            other.sample(table.toString());
          } else {
            other.sample(table.toString(), SAMPLE);
          }
        }
      });
    }
  }
}
