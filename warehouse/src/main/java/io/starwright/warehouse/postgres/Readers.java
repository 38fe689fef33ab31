package io.starwright.warehouse.postgres;

import io.starwright.warehouse.sql.LoadFailure;
import java.util.List;

/**
 * The roles that may read the star and the aggregates. They get nothing in {@code etl}, and no
 * staging table.
 */
record Readers(Server server, List<String> roles) {

  private static final String STAR =
      """
      (select table_schema, format('%I.%I', table_schema, table_name) as name from etl.targets
       union select nspname, format('%I.%I', nspname, relname) from pg_class c join pg_namespace n on n.oid = c.relnamespace
       where relname in ('dim_date', 'dim_audit') and (lower(nspname), relname) in (select table_schema, table_name from etl.owned_tables))
      """;

  /** Fails before a load has done its work, rather than at its end. */
  void requireKnown() {
    for (String role : roles) {
      if (!role.equals("public")
          && server.texts("select 1 from pg_roles where rolname = ?", role).isEmpty()) {
        throw new LoadFailure(
            "warehouse.readers names the role '" + role + "', which the server does not have.");
      }
    }
  }

  /** Grants what is lacking, and takes it back from a role that is no longer listed. */
  void grant() {
    List<String> earlier = server.texts("select role_name from etl.readers");
    for (String role : earlier) {
      if (!roles.contains(role)) {
        run(
            "select format('revoke select on %s from %I', name, r) from "
                + "(select name from "
                + STAR
                + " star union select format('etl_undo.%I', tablename) from pg_tables where"
                + " schemaname = 'etl_undo') s, cast(? as text) r where to_regclass(name) is not"
                + " null and (r = 'public' or r in (select rolname from pg_roles))",
            role);
        server.execute("delete from etl.readers where role_name = ?", role);
      }
    }
    for (String role : roles) {
      run(
          "select distinct format('grant usage on schema %I to %I', table_schema, r) from "
              + STAR
              + " s, cast(? as name) r where not has_schema_privilege(r, table_schema, 'usage')",
          role);
      run(
          "select format('grant select on %s to %I', name, r) from "
              + STAR
              + " s, cast(? as name) r where not has_table_privilege(r, to_regclass(name),"
              + " 'select')",
          role);
      if (!earlier.contains(role)) {
        server.execute("insert into etl.readers values (?)", role);
      }
    }
  }

  private void run(String statements, String role) {
    server.texts(statements, role).forEach(server::script);
  }
}
