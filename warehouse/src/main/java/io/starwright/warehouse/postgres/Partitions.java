package io.starwright.warehouse.postgres;

import static io.starwright.warehouse.sql.Sql.quote;
import static io.starwright.warehouse.sql.Sql.sql;

import io.starwright.config.model.Partitioning;
import io.starwright.warehouse.sql.Layout;
import io.starwright.warehouse.sql.LoadFailure;
import io.starwright.warehouse.sql.TableName;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;

/**
 * The partitions of a fact's table, which are ranges of a calendar key such as 20240301. Facts with
 * no date have the key -2, so there is no default partition, which each new one would have to lock.
 */
record Partitions(Server server, TableName table) {

  private static final long LOCKS_EACH = 4;

  private record Range(long from, long to) {}

  static String clause(Layout layout) {
    Partitioning partitioning = layout.partitioning();
    return partitioning == null
        ? ""
        : " partition by range (" + quote(partitioning.by().keyColumn()) + ")";
  }

  private static long widthOf(Partitioning partitioning) {
    return switch (partitioning.every()) {
      case DAY -> 1;
      case MONTH -> 100;
      case YEAR -> 10_000;
    };
  }

  private List<Range> present() {
    return server.list(
        """
        select b[1], b[2] from pg_inherits i join pg_class c on c.oid = i.inhrelid,
          regexp_match(pg_get_expr(c.relpartbound, c.oid), '(-?\\d+)[^-\\d]+(-?\\d+)') b
        where i.inhparent = cast(? as regclass)
        """,
        row -> new Range(row.getLong(1), row.getLong(2)),
        table.toString());
  }

  /** Whether the table is split as a layout says. */
  boolean follow(Layout layout) {
    List<String> columns =
        server.texts(
            "select attname from pg_partitioned_table join pg_attribute on attrelid = partrelid and"
                + " attnum = partattrs[0] where partrelid = cast(? as regclass)",
            table.toString());
    Partitioning partitioning = layout.partitioning();
    return partitioning == null
        ? columns.isEmpty()
        : columns.equals(List.of(partitioning.by().keyColumn()))
            && present().stream()
                .allMatch(range -> range.to() - range.from() == widthOf(partitioning));
  }

  /** A load locks each partition and its indexes, and all sessions share the room for locks. */
  private void requireLocksFor(int partitions) {
    long room =
        Long.parseLong(
            server
                .texts(
                    "select cast(current_setting('max_locks_per_transaction') as bigint) *"
                        + " cast(current_setting('max_connections') as bigint)")
                .get(0));
    if (partitions * LOCKS_EACH > room) {
      throw new LoadFailure(
          table.name()
              + " would have "
              + partitions
              + " partitions, and the server has locks for "
              + room / LOCKS_EACH
              + ". Give partition.every a longer period, or raise the server's"
              + " max_locks_per_transaction.");
    }
  }

  /**
   * Adds the partitions that some keys need. To create one in place would lock readers out, and to
   * attach one does not.
   */
  void cover(Partitioning partitioning, List<Long> keys) {
    long width = widthOf(partitioning);
    Set<Long> starts = new TreeSet<>();
    keys.forEach(key -> starts.add(Math.floorDiv(key, width) * width));
    List<Range> present = present();
    present.forEach(range -> starts.remove(range.from()));
    if (!starts.isEmpty()) {
      requireLocksFor(present.size() + starts.size());
    }
    for (long start : starts) {
      TableName partition =
          TableName.etl(
              TableName.shortened(table.name(), 40)
                  + "_"
                  + (start < 0 ? "undated" : start / width)
                  + "_"
                  + UUID.randomUUID().toString().substring(0, 8));
      server.script(
          sql("create table {partition} (like {table} including constraints); alter table {table}"
                  + " attach partition {partition} for values from ({from}) to ({to})")
              .with("partition", partition)
              .with("table", table)
              .with("from", start)
              .with("to", start + width)
              .text());
    }
  }
}
