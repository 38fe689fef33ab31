package io.starwright.warehouse.postgres;

import static io.starwright.warehouse.sql.Sql.quote;

import io.starwright.warehouse.sql.Layout;
import io.starwright.warehouse.sql.TableName;
import java.util.List;

/**
 * The foreign keys that Starwright has given a table, or pointed at it. They are checked at the
 * commit, since rows change by delete and insert.
 */
final class ForeignKeys {

  private record Present(String name, String table, boolean isOwn, String column, String target) {

    String removal() {
      return "alter table " + table + " drop constraint " + quote(name);
    }
  }

  private final Server server;
  private final TableName table;
  private final List<Present> present;

  ForeignKeys(Server server, TableName table) {
    this.server = server;
    this.table = table;
    this.present =
        server
            .list(
                """
                select k.conname, cast(k.conrelid as regclass), k.conrelid = t.oid, a.attname, (select relname from pg_class where oid = k.confrelid)
                from (select cast(? as regclass) as oid) t join pg_constraint k on t.oid in (k.conrelid, k.confrelid)
                join pg_attribute a on a.attrelid = k.conrelid and a.attnum = k.conkey[1] where k.contype = 'f' and k.conparentid = 0
                """,
                row ->
                    new Present(
                        row.getString(1),
                        row.getString(2),
                        row.getBoolean(3),
                        row.getString(4),
                        row.getString(5)),
                table.toString())
            .stream()
            .filter(key -> Indexes.isOurs(key.name()))
            .toList();
  }

  /** Whether one of its own leads to another table than its column now refers to. */
  boolean strayFrom(List<Layout.ForeignKey> wanted) {
    return present.stream()
        .filter(Present::isOwn)
        .anyMatch(key ->
            wanted.stream()
                .anyMatch(other ->
                    other.column().equals(key.column())
                        && !other.target().name().equals(key.target())));
  }

  List<String> allRemovals() {
    return present.stream().map(Present::removal).toList();
  }

  List<String> removals(List<Layout.ForeignKey> wanted) {
    return present.stream()
        .filter(key ->
            key.isOwn() && wanted.stream().noneMatch(other -> other.column().equals(key.column())))
        .map(Present::removal)
        .toList();
  }

  void complete(List<Layout.ForeignKey> wanted) {
    wanted.stream()
        .filter(key ->
            present.stream()
                .noneMatch(other -> other.isOwn() && other.column().equals(key.column())))
        .forEach(key ->
            server.execute(
                "alter table "
                    + table
                    + " add constraint "
                    + Indexes.newName(table, List.of(key.column()))
                    + " foreign key ("
                    + quote(key.column())
                    + ") references "
                    + key.target()
                    + " deferrable initially deferred"));
  }
}
