package io.starwright.warehouse.sql;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** A mart in a DuckDB file. It has a DuckDB of its own, so that no fault of it spoils a load's. */
public final class DuckDbMart implements MartConnection {

  private final DuckDbDatabase database;

  private DuckDbMart(DuckDbDatabase database) {
    this.database = database;
  }

  /**
   * Makes one attempt to open it.
   *
   * @throws DatabaseFailure if another program has it, for instance
   */
  public static DuckDbMart open(Path file, String memory, Path scratch) {
    try {
      Files.createDirectories(file.getParent());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    DuckDbDatabase database = DuckDb.inMemory();
    try {
      DuckDb.limitMemory(database, memory, scratch);
      DuckDb.attach(database, file, DuckDb.Access.WRITE);
      return new DuckDbMart(database);
    } catch (RuntimeException e) {
      database.close();
      throw e;
    }
  }

  @Override
  public Channel channel() {
    return database.channel();
  }

  @Override
  public Optional<Relation> find(TableName name) {
    return Optional.ofNullable(database.catalog().tables().get(name.folded()))
        .map(table ->
            new Relation(
                table.columns(),
                String.join(
                    "",
                    channel()
                        .texts(
                            "select coalesce(comment, '') from duckdb_tables() where"
                                + " database_name = current_database() and schema_name = ? and"
                                + " table_name = ?",
                            table.name().schema(),
                            table.name().name()))));
  }

  @Override
  public void enter(String schema) {
    database.catalog().createSchema(schema);
  }

  @Override
  public void create(TableName name, List<SqlColumn> columns, List<String> key) {
    database.execute(Sql.createTable(name, columns));
  }

  @Override
  public String receive(Path file, List<SqlColumn> columns) {
    return DuckDb.parquet(file);
  }

  @Override
  public void close() {
    database.close();
  }
}
