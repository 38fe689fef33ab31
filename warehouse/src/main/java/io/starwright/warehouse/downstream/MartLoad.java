package io.starwright.warehouse.downstream;

import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.literal;
import static io.starwright.warehouse.sql.Sql.matching;
import static io.starwright.warehouse.sql.Sql.names;
import static io.starwright.warehouse.sql.Sql.quote;
import static io.starwright.warehouse.sql.Sql.same;
import static io.starwright.warehouse.sql.Sql.sql;
import static io.starwright.warehouse.sql.Sql.without;

import io.starwright.config.model.Downstream;
import io.starwright.config.model.WarehouseSettings;
import io.starwright.warehouse.change.TableVersion;
import io.starwright.warehouse.postgres.PostgresMart;
import io.starwright.warehouse.sql.Channel;
import io.starwright.warehouse.sql.DatabaseFailure;
import io.starwright.warehouse.sql.DuckDb;
import io.starwright.warehouse.sql.DuckDbMart;
import io.starwright.warehouse.sql.LoadFailure;
import io.starwright.warehouse.sql.MartConnection;
import io.starwright.warehouse.sql.SqlColumn;
import io.starwright.warehouse.sql.TableName;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;

/**
 * Brings one mart's dimensions to their present versions, in one transaction. The mart's own record
 * says what it holds, so one that was emptied or restored is found out.
 */
public final class MartLoad {

  private static final String RECORD = "starwright_dimensions";
  private static final List<SqlColumn> RECORD_COLUMNS =
      SqlColumn.parse(
          "dimension varchar, table_name varchar, version bigint, row_count bigint, published_by"
              + " varchar, published_at timestamp, token varchar");

  /**
   * What has come of it.
   *
   * @param sent the dimensions that it lacked, or held in another version
   * @param leftovers the tables that it got earlier and gets no more
   */
  public record Outcome(List<TableVersion> sent, List<String> leftovers) {}

  private final StarCopy star;
  private final Downstream.Mart settings;
  private final String publisher;
  private final Path scratch;
  private final TableName record;

  /** Takes what the project is called in marts, and a folder for files on their way. */
  public MartLoad(StarCopy star, Downstream.Mart settings, String publisher, Path scratch) {
    this.star = star;
    this.settings = settings;
    this.publisher = publisher;
    this.scratch = scratch;
    this.record = inMart(RECORD);
  }

  /** Whether a mart gets a table. */
  public static boolean gets(Downstream.Mart mart, TableVersion table) {
    return table.dimension() != null
        && (mart.dimensions().isEmpty() || mart.dimensions().contains(table.dimension()));
  }

  /**
   * Publishes the dimensions.
   *
   * @param suspect those to send whatever the mart's record says
   * @throws LoadFailure if it cannot; the mart is then as it was
   */
  public Outcome run(Predicate<TableVersion> suspect) {
    try (MartConnection mart = connect()) {
      return mart.channel().inTransaction(() -> publish(mart, suspect));
    }
  }

  private MartConnection connect() {
    WarehouseSettings warehouse = settings.warehouse();
    if (warehouse.engine() instanceof WarehouseSettings.PostgreSql server) {
      return new PostgresMart(server.link(), warehouse.schema(), star.workArea());
    }
    Path file = ((WarehouseSettings.DuckDbFile) warehouse.engine()).file();
    long deadline = System.nanoTime() + warehouse.patience().toNanos();
    while (true) {
      try {
        return DuckDbMart.open(file, warehouse.memory(), scratch.resolve("mart"));
      } catch (DatabaseFailure e) {
        String holder = DuckDb.holder(e).orElseThrow(() -> e);
        if (System.nanoTime() > deadline) {
          throw new LoadFailure("It is held by " + holder + ".", e);
        }
        LockSupport.parkNanos(Duration.ofMillis(200).toNanos());
      }
    }
  }

  private Outcome publish(MartConnection mart, Predicate<TableVersion> suspect) {
    mart.enter(record.schema());
    Optional<MartConnection.Relation> recorded = mart.find(record);
    if (recorded.isEmpty()) {
      mart.create(record, RECORD_COLUMNS, List.of("table_name"));
    } else if (!recorded.get().columns().equals(RECORD_COLUMNS)) {
      throw foreign(record);
    }
    Map<String, String> held = new TreeMap<>();
    mart.channel()
        .list(
            "select table_name, token from " + record + " where published_by = ?",
            row -> Map.entry(row.getString(1), row.getString(2)),
            publisher)
        .forEach(entry -> held.put(entry.getKey(), entry.getValue()));
    List<TableVersion> sent = new ArrayList<>();
    for (StarCopy.Source table : star.tables()) {
      if (gets(settings, table.version())) {
        TableName copy = inMart(table.name().name());
        Optional<MartConnection.Relation> present = mart.find(copy);
        if (present.isPresent() && !isOurs(present.get())) {
          throw foreign(copy);
        }
        boolean isCurrent = table.version().token().equals(held.remove(copy.name()));
        if (present.isEmpty() || !isCurrent || suspect.test(table.version())) {
          send(mart, table, copy, present.map(MartConnection.Relation::columns).orElse(List.of()));
          sent.add(table.version());
        }
      }
    }
    return new Outcome(
        sent,
        held.keySet().stream()
            .filter(name -> mart.find(inMart(name)).filter(this::isOurs).isPresent())
            .toList());
  }

  /**
   * A table that somebody has dropped and made anew has lost its comment, though not its record.
   */
  private boolean isOurs(MartConnection.Relation table) {
    return table.comment().contains(mark());
  }

  private String mark() {
    return "Published by Starwright from the project '" + publisher + "'.";
  }

  private LoadFailure foreign(TableName table) {
    return new LoadFailure(
        "It has a table "
            + table.name()
            + " that this project did not publish. Rename or drop that, or give the mart another"
            + " schema.");
  }

  /**
   * Rows are matched by their keys, so that the mart's views, rights and foreign keys stand, and
   * its readers never wait.
   */
  private void send(
      MartConnection mart, StarCopy.Source table, TableName copy, List<SqlColumn> present) {
    Channel channel = mart.channel();
    List<SqlColumn> columns = table.columns();
    List<String> names = SqlColumn.namesOf(columns);
    List<String> key = names.subList(0, 1);
    Path file = scratch.resolve(table.version().token() + ".parquet");
    long rows = star.write(table, file);
    String incoming = mart.receive(file, columns);
    if (present.contains(columns.get(0))) {
      // A column that changes its type is dropped and added.
      present.stream()
          .filter(column -> !columns.contains(column))
          .forEach(column ->
              channel.execute("alter table " + copy + " drop column " + quote(column.name())));
      columns.stream()
          .filter(column -> !present.contains(column))
          .forEach(column ->
              channel.execute("alter table " + copy + " add column " + column.definition()));
      channel.execute(
          "delete from "
              + copy
              + " x where not exists (select 1 from "
              + incoming
              + " y where "
              + matching("x", "y", key)
              + ")");
      channel.execute(
          sql("update {copy} x set {values} from {incoming} y where {match} and not {same}")
              .with("copy", copy)
              .with(
                  "values",
                  each(names.subList(1, names.size()), name -> quote(name) + " = y." + quote(name)))
              .with("incoming", incoming)
              .with("match", matching("x", "y", key))
              .with("same", same("x", "y", names))
              .text());
    } else {
      channel.execute("drop table if exists " + copy);
      mart.create(copy, columns, key);
      channel.execute("comment on table " + copy + " is " + literal(mark()));
    }
    channel.execute(
        "insert into "
            + copy
            + " ("
            + names(names)
            + ") select * from "
            + without(incoming, copy, key)
            + " fresh");
    channel.execute("delete from " + record + " where table_name = ?", copy.name());
    channel.execute(
        "insert into " + record + " values (?, ?, ?, ?, ?, ?, ?)",
        table.version().dimension(),
        copy.name(),
        table.version().number(),
        rows,
        publisher,
        Instant.now(),
        table.version().token());
  }

  private TableName inMart(String table) {
    return new TableName(settings.warehouse().schema(), table);
  }
}
