package io.starwright.warehouse.sql;

import static io.starwright.warehouse.sql.Sql.literal;
import static io.starwright.warehouse.sql.Sql.quote;

import io.starwright.config.syntax.Entry;
import java.util.List;
import java.util.Map;

/** The tables of a DuckDB file. Indexes and constraints would only slow it down, so it has none. */
record DuckDbCatalog(Database database) implements Catalog {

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
    outgoing.forEach(this::move);
    incoming.forEach(this::move);
  }

  private void move(TableName from, TableName to) {
    if (from.schema().equals(to.schema())) {
      database.execute("alter table " + from + " rename to " + quote(to.name()));
    } else {
      database.execute("create table " + to + " as select * from " + from);
      database.execute("drop table " + from);
    }
  }
}
