package io.starwright.warehouse.sql;

import static io.starwright.warehouse.sql.Sql.literal;
import static io.starwright.warehouse.sql.Sql.quote;
import static io.starwright.warehouse.sql.Sql.sql;
import static io.starwright.warehouse.sql.Sql.unionAll;

import io.starwright.config.syntax.Entry;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The tables of a DuckDB file. Indexes and constraints would only slow it down, so it has none. */
record DuckDbCatalog(Database database) implements Catalog {
  private static final int LOADS_BETWEEN_MERGES = 7;

  @Override
  public Map<TableName, Entry> tables() {
    return tables("schema_name <> 'etl_undo'");
  }

  @Override
  public Map<TableName, Entry> beforeImages() {
    return tables("schema_name = 'etl_undo'");
  }

  private Map<TableName, Entry> tables(String condition) {
    return Catalog.byTable(
        database.list(
            "select schema_name, table_name, column_name, data_type from duckdb_columns() where"
                + " database_name = current_database() and not internal and "
                + condition
                + " order by column_index",
            row ->
                Map.entry(
                    new TableName(row.getString(1), row.getString(2)),
                    DuckDbDatabase.column(row.getString(3), row.getString(4)))));
  }

  @Override
  public boolean has(TableName table) {
    return database.hasRows(
        "duckdb_tables()",
        "database_name = current_database() and lower(schema_name) = lower("
            + literal(table.schema())
            + ") and lower(table_name) = lower("
            + literal(table.name())
            + ")");
  }

  @Override
  public Map<String, Comments> comments(String schema) {
    return database.query(
        sql("""
        select table_name, '', comment from duckdb_tables() where {here}
        union all select table_name, column_name, comment from duckdb_columns() where {here}
        """)
            .with(
                "here",
                "database_name = current_database() and lower(schema_name) = lower("
                    + literal(schema)
                    + ")")
            .text(),
        Comments::byTable);
  }

  @Override
  public void comment(TableName table, Comments comments) {
    comments.statements(table).forEach(database::runScript);
  }

  /** Counts whole blocks, which small tables may share. */
  @Override
  public long bytesOnDisk(Collection<TableName> relations) {
    Set<TableName> views =
        Set.copyOf(
            database.list(
                "select schema_name, view_name from duckdb_views() where database_name ="
                    + " current_database()",
                row -> new TableName(row.getString(1), row.getString(2))));
    List<TableName> tables = relations.stream().filter(name -> !views.contains(name)).toList();
    if (tables.isEmpty()) {
      return 0;
    }
    return database.number(
        sql("""
        select count(distinct block) * (select block_size from pragma_database_size() where database_name = current_database())
        from {blocks} b where block >= 0
        """)
            .with(
                "blocks",
                unionAll(
                    tables.stream()
                        .map(table ->
                            "select unnest(list_append(additional_block_ids, block_id)) as"
                                + " block from pragma_storage_info("
                                + literal(table.toString())
                                + ")")
                        .toList()))
            .text());
  }

  /**
   * Left to itself, DuckDB merges the part-filled row groups of a table whenever it is closed, and
   * so writes the same rows again with each load.
   */
  @Override
  public void reclaimRoom(int loadId) {
    if (loadId % LOADS_BETWEEN_MERGES == 0) {
      DuckDb.mergeRowGroups(database, true);
    }
  }

  @Override
  public boolean holdsNul() {
    return true;
  }

  @Override
  public void createSchema(String schema) {
    database.execute("create schema if not exists " + quote(schema));
  }

  @Override
  public void create(TableName table, List<SqlColumn> columns, Layout layout) {
    createSchema(table.schema());
    database.execute(Sql.createTable(table, columns));
  }

  @Override
  public void exchange(Map<TableName, TableName> outgoing, Map<TableName, TableName> incoming) {
    handOnComments(outgoing.keySet(), incoming);
    outgoing.forEach(this::move);
    incoming.forEach(this::move);
  }

  private void move(TableName from, TableName to) {
    if (from.schema().equals(to.schema())) {
      database.execute("alter table " + from + " rename to " + quote(to.name()));
    } else {
      database.execute("create table " + to + " as select * from " + from);
      if (!from.isInternal() && !to.isInternal()) {
        comment(to, comments(to).lacking(comments(from)));
      }
      database.execute("drop table " + from);
    }
  }
}
