package io.starwright.warehouse.sql;

import static io.starwright.warehouse.sql.Sql.literal;
import static java.util.stream.Collectors.toSet;

import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Users' SQL on a DuckDB that has the warehouse attached to read. The database must have no other
 * use.
 */
public final class DuckDbQueries implements UserQueries {

  /** The others read files or settings, run SQL from a text, or switch something on. */
  private static final Set<String> TABLE_FUNCTIONS = Set.of("range", "generate_series", "unnest");

  private final Database database;
  private final String schema;

  public DuckDbQueries(Database database, String schema) {
    this.database = database;
    this.schema = schema;
    // With it, the last digit of an average depends on what else a query asks for.
    database.execute("set disabled_optimizers = 'aggregate_function_rewriter'");
    DuckDb.confine(database);
  }

  /**
   * However it is confined, DuckDB lets a statement write over the files of an attached database.
   */
  @Override
  public void requireHarmless(String query) {
    if (Pattern.compile("(?i)\\b(copy|export)\\b").matcher(query).find() && selectsIn(query) == 0) {
      throw UserQueries.notReadOnly();
    }
  }

  /** How many statements it has; zero unless all are selects. */
  private int selectsIn(String query) {
    return database
        .list(
            "select case when not contains(tree, '\"COPY_QUERY_NODE\"') then"
                + " json_array_length(tree, 'statements') end from (select"
                + " json_serialize_sql(cast(? as varchar)) as tree)",
            row -> row.getInt(1),
            query)
        .get(0);
  }

  @Override
  public void requireConfined(String query, Set<TableName> tables) {
    if (selectsIn(query) != 1) {
      String error =
          database
              .list(
                  "select json_serialize_sql(cast(? as varchar)) ->> 'error_message'",
                  row -> String.valueOf(row.getString(1)),
                  query)
              .get(0);
      throw new LoadFailure(
          error.contains("syntax") ? error : "A query here is one select statement.");
    }
    List<Source> sources =
        database.list(
            """
            select (value ->> 'type') = 'TABLE_FUNCTION', concat_ws('.', nullif(value ->> 'catalog_name', ''), nullif(value ->> 'schema_name', '')),
                   coalesce(value ->> 'table_name', value ->> '$.function.function_name', '')
            from json_tree(json_serialize_sql(cast(? as varchar)))
            where case when type = 'OBJECT' then (value ->> 'type') in ('BASE_TABLE', 'TABLE_FUNCTION', 'SHOW_REF') end
            """,
            row ->
                new Source(
                    row.getBoolean(1), new TableName(row.getString(2), row.getString(3)).folded()),
            query);
    Set<TableName> allowed = tables.stream().map(TableName::folded).collect(toSet());
    for (Source source : sources) {
      if (!(source.isFunction()
          ? TABLE_FUNCTIONS.contains(source.name().name())
          : isWithin(source.name(), allowed))) {
        throw UserQueries.outOfReach(source.name().name());
      }
    }
  }

  private record Source(boolean isFunction, TableName name) {}

  /** A name that no table has is that of a {@code with} query, or, if it has a dot, of a file. */
  private boolean isWithin(TableName name, Set<TableName> allowed) {
    if (name.schema().isEmpty()) {
      TableName own = new TableName(schema, name.name()).folded();
      return allowed.contains(own)
          || !(name.name().contains(".")
              || exists(own)
              || database.hasRows(
                  "duckdb_views()",
                  "internal and lower(view_name) = "
                      + literal(name.name())
                      + " and schema_name <> 'information_schema'")
              || exists(new TableName("main", name.name())));
    }
    return allowed.contains(name) || (name.isInternal() && exists(name));
  }

  private boolean exists(TableName name) {
    return database.hasRows(
        "information_schema.tables",
        "lower(table_schema) = "
            + literal(name.schema())
            + " and lower(table_name) = "
            + literal(name.name()));
  }

  @Override
  public List<SqlColumn> columnsOf(String query) {
    return database.workArea().columnsOf(query);
  }

  @Override
  public long run(String query, Listing.Sink sink) {
    return Listing.stream(database, query, sink);
  }
}
