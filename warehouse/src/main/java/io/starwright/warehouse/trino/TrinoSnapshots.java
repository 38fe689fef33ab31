package io.starwright.warehouse.trino;

import static io.starwright.warehouse.sql.Sql.anyOf;
import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.literal;
import static io.starwright.warehouse.sql.Sql.quote;
import static io.starwright.warehouse.sql.Sql.sql;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import io.starwright.config.model.Place;
import io.starwright.config.model.Snapshot;
import io.starwright.config.model.TrinoAddress;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.Snapshots;
import io.starwright.warehouse.sql.SqlColumn;
import io.starwright.warehouse.sql.TableName;
import io.starwright.warehouse.sql.TrinoValues;
import io.starwright.warehouse.sql.TrinoValues.Kind;
import java.sql.ResultSetMetaData;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;

/**
 * A snapshot starts as a work table, so that none is left by a plan, a load that finds no news, or
 * one that dies. To keep it is to rename it.
 */
final class TrinoSnapshots implements Snapshots, AutoCloseable {

  private static final String SCHEMA = "etl_extracts";

  /** Trino refuses a call with more than 127. */
  private static final int MOST_ARGUMENTS = 100;

  /** Eight bytes that no usual value has. */
  private static final String NULL = "X'7FF8DEAD00000001'";

  private final Coordinator trino;
  private final Ferry ferry;
  private final WorkSchema workSchema;
  private final Map<String, Snapshot> known = new HashMap<>();

  TrinoSnapshots(Coordinator trino, Ferry ferry) {
    this.trino = trino;
    this.ferry = ferry;
    this.workSchema = new WorkSchema(trino, ferry);
  }

  /** Has the names in a source's SQL mean what they do under its own URL. */
  private <T> T inSource(Place.Database source, Supplier<T> work) {
    TrinoAddress address = TrinoAddress.of(source.link()).orElseThrow();
    return trino.within(address.catalog(), address.schema(), work);
  }

  @Override
  public List<SqlColumn> columnsOf(Place.Database source) {
    return inSource(source, () -> describe(source.relation()));
  }

  private List<SqlColumn> describe(String relation) {
    return trino.query(
        "select * from " + relation + " where false",
        result -> {
          ResultSetMetaData description = result.getMetaData();
          List<SqlColumn> columns = new ArrayList<>();
          for (int i = 1; i <= description.getColumnCount(); i++) {
            columns.add(
                new SqlColumn(description.getColumnLabel(i), description.getColumnTypeName(i)));
          }
          return columns;
        });
  }

  @Override
  public Snapshot take(Place.Database source, List<SqlColumn> columns, String where) {
    TableName table = workSchema.nextTable();
    String statement =
        sql("""
        create table {table}{location} as
        select row_number() over () as {line}{values}
        from (select * from {source}{where}) r where {filled}
        """)
            .with("table", trino.catalog() + "." + table)
            .with("location", ferry.locating(new TableName(SCHEMA, UUID.randomUUID().toString())))
            .with("line", LINE)
            .with("values", columns.stream().map(column -> ", " + held(column)).collect(joining()))
            .with("source", source.relation())
            .with("where", where)
            .with("filled", anyOf(columns, TrinoSnapshots::isFilled))
            .text();
    inSource(source, () -> trino.execute(statement));
    Snapshot snapshot = measure(table.schema() + "." + table.name());
    known.putIfAbsent(snapshot.checksum(), snapshot);
    return snapshot;
  }

  private static String held(SqlColumn column) {
    String value = quote(column.name());
    return (Kind.of(column.type()) == Kind.TEXT ? TrinoValues.text(value, column.type()) : value)
        + " as "
        + value;
  }

  private static String isFilled(SqlColumn column) {
    String value = quote(column.name());
    return (Kind.of(column.type()) == Kind.TEXT ? TrinoValues.trimmed(value, column.type()) : value)
        + " is not null";
  }

  private List<SqlColumn> valuesOf(String table) {
    return describe(table).stream().skip(1).toList();
  }

  /**
   * The checksum does not depend on the order of rows. It is taken of each row's bytes, because
   * that of a {@code row} would not notice two rows that have exchanged a value.
   */
  private Snapshot measure(String table) {
    List<SqlColumn> columns = valuesOf(table);
    return trino
        .query(
            sql("select to_hex(checksum({bytes})), count(*), sum({size}) from {table}")
                .with("bytes", bytesOfRow(columns))
                .with(
                    "size",
                    columns.stream()
                        .map(TrinoSnapshots::sizeAsText)
                        .collect(joining(" + ", "", columns.isEmpty() ? "1" : " + 1")))
                .with("table", table)
                .text(),
            Database.each(row ->
                new Snapshot(
                    checksumOf(columns, String.valueOf(row.getString(1)), row.getLong(2)),
                    table,
                    columns,
                    row.getLong(2),
                    row.getLong(3))))
        .get(0);
  }

  private static String sizeAsText(SqlColumn column) {
    return Kind.of(column.type()) == Kind.TEXT
        ? "coalesce(length(" + quote(column.name()) + "), 0)"
        : "10";
  }

  private static String bytesOfRow(List<SqlColumn> columns) {
    int count = Math.min(columns.size(), MOST_ARGUMENTS);
    return columns.isEmpty()
        ? "X''"
        : sql("concat({first}, {rest})")
            .with(
                "first",
                each(
                    columns.subList(0, count),
                    column -> "coalesce(" + bytesOf(column) + ", " + NULL + ")"))
            .with("rest", bytesOfRow(columns.subList(count, columns.size())))
            .text();
  }

  /**
   * Eight bytes for a value. To make text of every number and time would take longer than the copy.
   */
  private static String bytesOf(SqlColumn column) {
    String ofText = "xxhash64(to_utf8(cast({value} as varchar)))";
    return sql(switch (Kind.of(column.type())) {
          case INTEGER -> "to_big_endian_64({value})";
          case DOUBLE -> "to_ieee754_64({value})";
          // A double tells 15 digits apart, and the microseconds of these years.
          case DECIMAL ->
              column.type().matches("decimal\\((\\d|1[0-5]),.*")
                  ? "to_ieee754_64(cast({value} as double))"
                  : ofText;
          case DATE, LOCAL_TIME, INSTANT ->
              "if(abs(to_unixtime({value})) < 4e9, to_ieee754_64(to_unixtime({value})), "
                  + ofText
                  + ")";
          case BOOLEAN, TEXT -> ofText;
        })
        .with("value", quote(column.name()))
        .text();
  }

  private static String checksumOf(List<SqlColumn> columns, String ofRows, long rows) {
    return PREFIX
        + UUID.nameUUIDFromBytes((columns + " " + ofRows + " " + rows).getBytes(UTF_8))
            .toString()
            .replace("-", "");
  }

  @Override
  public Optional<String> highest(Snapshot snapshot, String column) {
    String type =
        snapshot.columns().stream()
            .filter(other -> other.name().equalsIgnoreCase(column))
            .findFirst()
            .orElseThrow()
            .type();
    return Optional.ofNullable(
        trino
            .texts(
                "select "
                    + TrinoValues.text("v", type)
                    + " from (select max("
                    + quote(column)
                    + ") as v from "
                    + snapshot.table()
                    + ") m")
            .get(0));
  }

  @Override
  public Optional<Snapshot> find(String checksum) {
    if (!known.containsKey(checksum) && kept().contains(checksum)) {
      Snapshot found = measure(nameOfKept(checksum));
      // One that somebody has changed is not what the load found.
      known.put(found.checksum(), found);
    }
    return Optional.ofNullable(known.get(checksum));
  }

  private static String nameOfKept(String checksum) {
    return SCHEMA + "." + checksum;
  }

  @Override
  public void keep(String checksum) {
    Snapshot snapshot = find(checksum).orElseThrow();
    String name = nameOfKept(checksum);
    if (!snapshot.table().equals(name) && !kept().contains(checksum)) {
      trino.execute("create schema if not exists " + SCHEMA + ferry.locating(SCHEMA));
      trino.execute("alter table " + snapshot.table() + " rename to " + name);
      known.put(
          checksum,
          new Snapshot(checksum, name, snapshot.columns(), snapshot.rows(), snapshot.bytes()));
    }
  }

  @Override
  public Set<String> kept() {
    return trino
        .texts(
            "select table_name from information_schema.tables where table_schema = "
                + literal(SCHEMA))
        .stream()
        .filter(table -> table.matches(PREFIX + "\\p{XDigit}{32}"))
        .collect(toSet());
  }

  @Override
  public void drop(String checksum) {
    known.remove(checksum);
    trino.execute("drop table if exists " + nameOfKept(checksum));
  }

  /** Drops those that were not kept. */
  @Override
  public void close() {
    known.clear();
    workSchema.drop();
  }
}
