package io.starwright.warehouse.postgres;

import static io.starwright.warehouse.sql.Sql.concat;
import static io.starwright.warehouse.sql.Sql.names;
import static io.starwright.warehouse.sql.Sql.quote;

import io.starwright.config.model.Partitioning;
import io.starwright.warehouse.sql.DatabaseFailure;
import io.starwright.warehouse.sql.Layout;
import io.starwright.warehouse.sql.LoadFailure;
import io.starwright.warehouse.sql.TableName;
import java.util.List;
import java.util.UUID;
import java.util.regex.Pattern;

/**
 * The indexes of one table. Their names end in a random mark, since a table brings them along when
 * it is moved.
 */
final class Indexes {

  private static final String OURS = "_sw";
  private static final String BY_HAND = "_by";
  private static final Pattern MARK = Pattern.compile("(" + OURS + "|" + BY_HAND + ")[0-9a-f]{8}$");
  private static final String UNDEFINED_COLUMN = "42703";

  /**
   * One index.
   *
   * @param method its definition, from the access method on
   */
  private record Index(
      String name, boolean isPrimary, boolean isUnique, List<String> columns, String method) {}

  private final Server server;
  private final TableName table;
  private final List<Index> present;

  private Indexes(Server server, TableName table, List<Index> present) {
    this.server = server;
    this.table = table;
    this.present = present;
  }

  /** For a table that has just been made, about which the server need not be asked. */
  static Indexes none(Server server, TableName table) {
    return new Indexes(server, table, List.of());
  }

  static Indexes of(Server server, TableName table) {
    return new Indexes(
        server,
        table,
        server.list(
            """
            select c.relname, i.indisprimary, i.indisunique,
              array(select cast(a.attname as text) from unnest(i.indkey) with ordinality k(number, place)
                    join pg_attribute a on a.attrelid = i.indrelid and a.attnum = k.number order by place),
              substring(pg_get_indexdef(i.indexrelid) from ' USING .*')
            from pg_index i join pg_class c on c.oid = i.indexrelid where i.indrelid = cast(? as regclass)
            """,
            row ->
                new Index(
                    row.getString(1),
                    row.getBoolean(2),
                    row.getBoolean(3),
                    List.of((String[]) row.getArray(4).getArray()),
                    row.getString(5)),
            table.toString()));
  }

  /** A name for an index or a constraint, by which Starwright knows it as its own. */
  static String newName(TableName table, List<String> words) {
    return marked(table.name() + "_" + String.join("_", words), OURS);
  }

  static boolean isOurs(String name) {
    return MARK.matcher(name).results().anyMatch(mark -> mark.group(1).equals(OURS));
  }

  private static String marked(String name, String mark) {
    return quote(
        TableName.shortened(MARK.matcher(name).replaceFirst(""), 52)
            + mark
            + UUID.randomUUID().toString().substring(0, 8));
  }

  /**
   * The server can keep a key unique only within a partition, so it must include the partition's
   * column.
   */
  static List<String> primaryKey(Layout layout) {
    Partitioning partitioning = layout.partitioning();
    return partitioning == null || layout.primaryKey().isEmpty()
        ? layout.primaryKey()
        : concat(layout.primaryKey(), List.of(partitioning.by().keyColumn()));
  }

  /** A table whose layout names no key may have one that somebody has added. */
  boolean hasPrimaryKeyOf(Layout layout) {
    return present.stream()
        .filter(index -> index.isPrimary() && isOurs(index.name()))
        .flatMap(index -> index.columns().stream())
        .toList()
        .equals(primaryKey(layout));
  }

  /**
   * Building an index keeps no reader waiting. A primary key would, but only a table that none can
   * see yet lacks it.
   */
  void complete(Layout layout, TableName finalName) {
    if (!hasPrimaryKeyOf(layout)) {
      server.later(
          "alter table "
              + table
              + " add constraint "
              + newName(finalName, List.of("pkey"))
              + " primary key ("
              + names(primaryKey(layout))
              + ")");
    }
    layout.indexes().stream()
        .filter(this::lacks)
        .forEach(columns -> create(finalName, columns, "(" + names(columns) + ")"));
  }

  /** It fails rather than wait for autovacuum. */
  void completeAids(Layout layout) {
    for (Layout.Aid aid : layout.aids()) {
      if (lacks(aid.columns())) {
        server.later("lock table " + table + " in share mode nowait");
        create(
            table,
            aid.columns(),
            aid.isCoarse()
                ? "using brin (" + names(aid.columns()) + ") with (autosummarize = on)"
                : "(" + names(aid.columns()) + ")");
      }
    }
  }

  private boolean lacks(List<String> columns) {
    return present.stream()
        .noneMatch(index -> index.columns().equals(columns) && isOurs(index.name()));
  }

  private void create(TableName finalName, List<String> columns, String method) {
    server.later("create index " + newName(finalName, columns) + " on " + table + " " + method);
  }

  /**
   * Builds the indexes that somebody has added to another table, unless their columns are gone.
   *
   * @param staysUnique false for a table that is adopted, whose natural key will repeat once it has
   *     history
   */
  void imitate(Indexes other, boolean staysUnique) {
    for (Index index : other.present) {
      if (!isOurs(index.name())
          && present.stream()
              .noneMatch(own ->
                  own.method().equals(index.method())
                      && (own.isUnique() || !index.isUnique() || !staysUnique))) {
        server.execute("savepoint imitation");
        try {
          server.script(
              "create "
                  + (index.isUnique() && staysUnique ? "unique " : "")
                  + "index "
                  + marked(index.name(), BY_HAND)
                  + " on "
                  + table
                  + index.method());
        } catch (DatabaseFailure e) {
          if (!e.hasState(UNDEFINED_COLUMN)) {
            throw new LoadFailure(
                "The index "
                    + index.name()
                    + " does not fit the new shape of "
                    + other.table.name()
                    + ": "
                    + e.getMessage()
                    + ". Drop the index.",
                e);
          }
          server.execute("rollback to savepoint imitation");
        }
      }
    }
  }

  /** The statements that drop the indexes which the model no longer asks for. */
  List<String> removals(Layout layout) {
    return present.stream()
        .filter(index ->
            isOurs(index.name())
                && !index.isPrimary()
                && !layout.indexes().contains(index.columns())
                && layout.aids().stream().noneMatch(aid -> aid.columns().equals(index.columns())))
        .map(index -> "drop index " + new TableName(table.schema(), index.name()))
        .toList();
  }

  /** Gives each index a name that no other schema has. */
  void markAll() {
    present.stream()
        .filter(index -> !MARK.matcher(index.name()).find())
        .forEach(index ->
            server.execute(
                "alter index "
                    + new TableName(table.schema(), index.name())
                    + " rename to "
                    + marked(index.name(), BY_HAND)));
  }
}
