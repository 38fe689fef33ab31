package io.starwright.routes.source;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * A PostgreSQL table whose changes are in the log.
 *
 * @param key the type of each column of its primary key
 * @param incarnation changes whenever rows may have changed without the log showing it: the table
 *     was made anew, rewritten or published anew
 */
record LoggedTable(String schema, String name, Map<String, String> key, String incarnation) {
  static final String PUBLICATION = "starwright";

  /** Looks a table up, and refuses it unless the log will have the key of every change. */
  static LoggedTable find(Connection connection, String relation, Retries retries)
      throws SQLException {
    requireNoHeirs(connection, relation, retries);
    String query =
        """
        select n.nspname, c.relname, c.relreplident in ('d', 'f'),
          concat_ws(' ', c.oid, c.relfilenode, p.oid, (select r.oid from pg_publication_rel r where r.prpubid = p.oid and r.prrelid = c.oid),
            (select string_agg(pg_relation_filenode(relid)::text, ' ' order by relid) from pg_partition_tree(c.oid))),
          p.pubinsert and p.pubupdate and p.pubdelete and p.pubtruncate and exists (
            select 1 from pg_publication_tables t where t.pubname = p.pubname and t.schemaname = n.nspname and t.tablename = c.relname and to_jsonb(t) ->> 'rowfilter' is null),
          a.attname, format_type(a.atttypid, a.atttypmod)
        from pg_class c join pg_namespace n on n.oid = c.relnamespace
          left join pg_publication p on p.pubname = ?
          left join pg_index i on i.indrelid = c.oid and i.indisprimary and i.indimmediate
          left join pg_attribute a on a.attrelid = c.oid and a.attnum = any ((i.indkey::int2[])[0:i.indnkeyatts - 1])
        where c.oid = ?::regclass order by a.attnum
        """;
    try (PreparedStatement statement = connection.prepareStatement(query)) {
      statement.setString(1, PUBLICATION);
      statement.setString(2, relation);
      try (ResultSet rows = statement.executeQuery()) {
        if (!rows.next() || rows.getString(6) == null || !rows.getBoolean(3)) {
          throw retries.refusal(
              "the log of "
                  + relation
                  + " can be read only if it has a primary key that is not deferrable, and the"
                  + " replica identity 'default' or 'full'");
        }
        if (!rows.getBoolean(5)) {
          throw retries.refusal(
              "the publication "
                  + PUBLICATION
                  + " does not have all changes of "
                  + relation
                  + ". Have the table's owner run: create publication "
                  + PUBLICATION
                  + " for table "
                  + relation
                  + " with (publish_via_partition_root); or, if that exists: alter publication "
                  + PUBLICATION
                  + " add table "
                  + relation);
        }
        LoggedTable table =
            new LoggedTable(
                rows.getString(1), rows.getString(2), new LinkedHashMap<>(), rows.getString(4));
        do {
          table.key.put(rows.getString(6), rows.getString(7));
        } while (rows.next());
        return table;
      }
    }
  }

  /**
   * A table shows the rows of those that inherit from it, but the log has their changes under their
   * own names.
   */
  private static void requireNoHeirs(Connection connection, String relation, Retries retries)
      throws SQLException {
    try (PreparedStatement statement =
        connection.prepareStatement(
            "select 1 from pg_inherits i join pg_class c on c.oid = i.inhparent where c.relkind ="
                + " 'r' and c.oid = ?::regclass")) {
      statement.setString(1, relation);
      try (ResultSet heirs = statement.executeQuery()) {
        if (heirs.next()) {
          throw retries.refusal(
              "other tables inherit from "
                  + relation
                  + ", and its log lacks their changes. Give it a watermark in place of 'log'");
        }
      }
    }
  }
}
