package io.starwright.warehouse.postgres;

import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.literal;
import static io.starwright.warehouse.sql.Sql.sql;

import io.starwright.config.model.SqlWords;
import io.starwright.warehouse.sql.DatabaseFailure;
import io.starwright.warehouse.sql.Listing;
import io.starwright.warehouse.sql.LoadFailure;
import io.starwright.warehouse.sql.Sql;
import io.starwright.warehouse.sql.SqlColumn;
import io.starwright.warehouse.sql.TableName;
import io.starwright.warehouse.sql.UserQueries;
import java.sql.ResultSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.postgresql.core.Parser;

/**
 * Users' SQL on the server, in one transaction that is never committed. It runs as the account that
 * loads, which may be allowed far more than the one who asks.
 */
final class PostgresQueries implements UserQueries {

  /**
   * What a view of the query uses and must not. Its stored tree has the id of each relation and
   * function, however the query spells them. What acts on the server is volatile or is not for all
   * to call.
   */
  private static final String OUT_OF_REACH =
      """
      with used as (
        select m[1] = 'relid' as is_relation, cast(m[2] as oid) as id
        from pg_rewrite r, regexp_matches(cast(r.ev_action as text), ' :(relid|funcid|opfuncid|aggfnoid|winfnoid) ([0-9]+)', 'g') m
        where r.ev_class = cast('pg_temp.asked' as regclass))
      select c.relname from used join pg_class c on c.oid = id join pg_namespace n on n.oid = c.relnamespace
      where is_relation and n.oid <> pg_my_temp_schema() and n.nspname <> 'etl' and (n.nspname, c.relname) not in ({tables})
      union all
      select p.proname || '()' from used join pg_proc p on p.oid = id
      where not is_relation and (
        (p.provolatile = 'v' and p.proname <> 'random') or p.proacl is not null or p.pronamespace <> cast('pg_catalog' as regnamespace)
        or p.proname ~ '^pg_(?!typeof$)|to_xml|^current_setting$')
      """;

  private final Server server;

  private final Runnable standInLedger;

  /** Takes the way to make a passing ledger if there is none. */
  PostgresQueries(Server server, Runnable standInLedger) {
    this.standInLedger = standInLedger;
    this.server = server;
  }

  /** A first statement could end the transaction, and the second would then be free to write. */
  @Override
  public void requireHarmless(String query) {
    server
        .channel()
        .plain(
            query,
            statement -> {
              if (Parser.parseJdbcSql(query, true, false, true, false, false).size() > 1) {
                throw new LoadFailure("A query is read-only, and one statement. This is several.");
              }
              return query;
            });
  }

  @Override
  public void requireConfined(String query, Set<TableName> tables) {
    if (!new SqlWords(query)
        .spelling().stream()
            .limit(1)
            .allMatch(first -> first.matches("select|with|values|table|\\("))) {
      throw new LoadFailure("A query here is one select statement.");
    }

    server.script("create temporary view asked as select 1 from " + Sql.enclose(query) + " q");
    String allowed =
        each(tables, table -> "(" + literal(table.schema()) + ", " + literal(table.name()) + ")");
    server.texts(sql(OUT_OF_REACH).with("tables", allowed).text()).stream()
        .findFirst()
        .ifPresent(name -> {
          throw UserQueries.outOfReach(name);
        });
  }

  @Override
  public List<SqlColumn> columnsOf(String query) {
    server.script("savepoint describing");
    try {
      return server.describe(query);
    } catch (DatabaseFailure e) {
      server.script("rollback to describing");
      throw e;
    }
  }

  @Override
  public long run(String query, Listing.Sink sink) {
    requireHarmless(query);
    if (query.toLowerCase(Locale.ROOT).contains("etl.")) {
      standInLedger.run();
    }
    server.script("set transaction read only; reset statement_timeout");
    return server
        .channel()
        .plain(
            query,
            statement -> {
              statement.setEscapeProcessing(false);
              try (ResultSet result = statement.executeQuery(query)) {
                return Listing.stream(result, sink);
              }
            });
  }
}
