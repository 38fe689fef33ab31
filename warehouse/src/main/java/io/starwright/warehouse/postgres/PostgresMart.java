package io.starwright.warehouse.postgres;

import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.names;
import static io.starwright.warehouse.sql.Sql.quote;

import io.starwright.config.model.Link;
import io.starwright.warehouse.sql.Channel;
import io.starwright.warehouse.sql.DuckDb;
import io.starwright.warehouse.sql.DuckDbDatabase;
import io.starwright.warehouse.sql.MartConnection;
import io.starwright.warehouse.sql.Sql;
import io.starwright.warehouse.sql.SqlColumn;
import io.starwright.warehouse.sql.TableName;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** A mart on a server. */
public final class PostgresMart implements MartConnection {

  private final Server server;
  private final DuckDbDatabase workArea;

  /** Connects to it. The work area reads the files that it is to get. */
  public PostgresMart(Link link, String schema, DuckDbDatabase workArea) {
    this.server = Server.connect(link, schema);
    this.workArea = workArea;
  }

  @Override
  public Channel channel() {
    return server.channel();
  }

  @Override
  public Optional<Relation> find(TableName name) {
    List<SqlColumn> columns =
        server.list(
            "select attname, format_type(atttypid, atttypmod) from pg_attribute where attrelid ="
                + " to_regclass(?) and attnum > 0 and not attisdropped order by attnum",
            row -> Types.fromServer(row.getString(1), row.getString(2)),
            name.toString());
    return server
        .texts(
            "select coalesce(obj_description(oid, 'pg_class'), '') from pg_class where oid ="
                + " to_regclass(?)",
            name.toString())
        .stream()
        .findFirst()
        .map(comment -> new Relation(columns, comment));
  }

  /** Several projects may publish to one schema, and take turns. */
  @Override
  public void enter(String schema) {
    server.texts("select pg_advisory_xact_lock(hashtext(?))", "starwright mart " + schema);
    server.createSchema(schema);
  }

  @Override
  public void create(TableName name, List<SqlColumn> columns, List<String> key) {
    PostgresCatalog.requireShortNames(name, columns);
    server.execute(Sql.createTable(name, columns));
    if (!key.isEmpty()) {
      server.execute("alter table " + name + " add primary key (" + names(key) + ")");
    }
  }

  @Override
  public String receive(Path file, List<SqlColumn> columns) {
    String name = quote(workArea.nextName("received"));
    server.execute(
        "create temporary table "
            + name
            + " ("
            + each(columns, SqlColumn::definition)
            + ") on commit drop");
    server.copyIn(name, columns, workArea, "from " + DuckDb.parquet(file));
    server.sample(name);
    return name;
  }

  @Override
  public void close() {
    server.close();
  }
}
