package io.starwright.warehouse.postgres;

import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.literal;
import static io.starwright.warehouse.sql.Sql.quote;
import static java.util.Objects.requireNonNull;

import io.starwright.warehouse.sql.DatabaseFailure;
import io.starwright.warehouse.sql.LoadFailure;
import io.starwright.warehouse.sql.TableName;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;

/**
 * Puts tables in the place of others, at the end of a transaction. A table's views and rights pass
 * to the one that takes its name.
 */
record Exchange(Server server, Duration patience) {

  /**
   * Readers queue behind a request for a lock, so none stands for longer. It is also over before a
   * deadlock would end a reader.
   */
  private static final Duration ATTEMPT = Duration.ofMillis(200);

  private static final String LOCK_NOT_AVAILABLE = "55P03";

  private record View(String name, String statement) {}

  void run(Map<TableName, TableName> outgoing, Map<TableName, TableName> incoming) {
    outgoing.keySet().forEach(this::requireNoDependents);
    List<View> views =
        outgoing.keySet().stream().flatMap(table -> viewsOn(table).stream()).distinct().toList();
    incoming.forEach((table, name) -> {
      if (outgoing.containsKey(name)) {
        copyRights(name, table);
        Indexes.of(server, table)
            .imitate(Indexes.of(server, name), !isAdopted(requireNonNull(outgoing.get(name))));
      }
    });
    // This lock disturbs no reader, and makes a vacuum give way.
    outgoing
        .keySet()
        .forEach(
            table -> server.execute("lock table " + table + " in share update exclusive mode"));
    briefly(
        outgoing.keySet(),
        () -> {
          outgoing.forEach(this::move);
          incoming.forEach(this::move);
          views.forEach(this::rebind);
        });
  }

  /** Runs statements that lock readers out, as soon as the readers that are there have left. */
  void briefly(Collection<TableName> tables, Runnable statements) {
    long deadline = System.nanoTime() + patience.toNanos();
    server
        .channel()
        .inTransaction(() -> {
          checkConstraints();
          while (!attempt(statements)) {
            if (System.nanoTime() > deadline) {
              throw new LoadFailure(
                  "A change to "
                      + each(tables, TableName::name)
                      + " needs a moment with no reader, and found none in "
                      + patience.toSeconds()
                      + " s. End the long queries and open transactions on it, or raise"
                      + " warehouse.wait.");
            }
            LockSupport.parkNanos(ATTEMPT.multipliedBy(2).toNanos());
          }
          return this;
        });
  }

  /** A table cannot be altered while the checks of its changes are put off. */
  void checkConstraints() {
    server.script("set constraints all immediate; set constraints all deferred");
  }

  private boolean isAdopted(TableName image) {
    return !server
        .texts(
            "select 1 from etl.changes where action = 'TAKEN_OVER' and before_image = ?",
            image.name())
        .isEmpty();
  }

  private boolean attempt(Runnable statements) {
    String usual = server.texts("show lock_timeout").get(0);
    server.script("savepoint attempt; set local lock_timeout = " + ATTEMPT.toMillis());
    try {
      statements.run();
      server.script("release savepoint attempt; set local lock_timeout = " + literal(usual));
      return true;
    } catch (DatabaseFailure e) {
      if (!e.hasState(LOCK_NOT_AVAILABLE)) {
        throw e;
      }
      server.script("rollback to savepoint attempt; release savepoint attempt");
      return false;
    }
  }

  /** By way of a name that neither schema has. */
  private void move(TableName from, TableName to) {
    Indexes.of(server, from).markAll();
    String passing = "moving_" + UUID.randomUUID().toString().replace("-", "");
    server.script(
        "alter table "
            + from
            + " rename to "
            + passing
            + "; alter table "
            + new TableName(from.schema(), passing)
            + " set schema "
            + quote(to.schema())
            + "; alter table "
            + new TableName(to.schema(), passing)
            + " rename to "
            + quote(to.name()));
  }

  private List<View> viewsOn(TableName table) {
    return server.list(
        """
        select distinct cast(cast(v.oid as regclass) as text), coalesce(' with (' || array_to_string(v.reloptions, ', ') || ')', ''), pg_get_viewdef(v.oid)
        from pg_depend d join pg_rewrite r on d.classid = cast('pg_rewrite' as regclass) and r.oid = d.objid join pg_class v on v.oid = r.ev_class
        where d.refobjid = cast(? as regclass) and v.relkind = 'v' and v.relpersistence <> 't'
        """,
        row ->
            new View(
                row.getString(1),
                "create or replace view "
                    + row.getString(1)
                    + row.getString(2)
                    + " as "
                    + row.getString(3)),
        table.toString());
  }

  /** A view follows a table that is renamed, so it would go on showing the old rows. */
  private void rebind(View view) {
    try {
      server.script(view.statement());
    } catch (DatabaseFailure e) {
      throw e.hasState(LOCK_NOT_AVAILABLE)
          ? e
          : new LoadFailure(
              "The view "
                  + view.name()
                  + " cannot follow the change to its table: "
                  + e.getMessage()
                  + ". Drop the view, and make it again afterwards.",
              e);
    }
  }

  /** What stayed with the old table would be lost without a word, and row security with it. */
  private void requireNoDependents(TableName table) {
    List<String> dependents =
        server.texts(
            """
            with t as (select * from pg_class where oid = cast(? as regclass))
            select 'its row security' from t where relrowsecurity
            union select 'the trigger ' || tgname from pg_trigger, t where tgrelid = t.oid and not tgisinternal
            union select 'the foreign key ' || conname from pg_constraint, t where confrelid = t.oid and conrelid <> t.oid
            union select 'the publication ' || p.pubname from pg_publication_rel r join pg_publication p on p.oid = r.prpubid, t where prrelid = t.oid
            union select 'the materialized view ' || v.relname from t, pg_depend d join pg_rewrite r on r.oid = d.objid join pg_class v on v.oid = r.ev_class
              where d.classid = cast('pg_rewrite' as regclass) and d.refobjid = t.oid and v.relkind = 'm'
            union select 'the function ' || p.proname from t, pg_depend d join pg_proc p on p.oid = d.objid
              where d.classid = cast('pg_proc' as regclass) and d.refobjid = t.oid
            order by 1
            """,
            table.toString());
    if (!dependents.isEmpty()) {
      throw new LoadFailure(
          table.name()
              + " must be written anew, and Starwright cannot carry over "
              + String.join(", ", dependents)
              + ". Remove that for this change, and add it again afterwards.");
    }
  }

  private void copyRights(TableName from, TableName to) {
    String rights =
        """
        select format(?, privilege_type, cast(? as text), case grantee when 0 then 'public' else cast(cast(grantee as regrole) as text) end)
        from pg_class, aclexplode(relacl) where oid = cast(? as regclass) and grantee <> relowner
        """;
    server
        .texts(rights, "revoke %s on %s from %s", to.toString(), to.toString())
        .forEach(server::script);
    server
        .texts(rights, "grant %s on %s to %s", to.toString(), from.toString())
        .forEach(server::script);
  }
}
