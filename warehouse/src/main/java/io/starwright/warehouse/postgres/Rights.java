package io.starwright.warehouse.postgres;

import io.starwright.config.model.Link;
import io.starwright.config.model.WarehouseSettings;
import io.starwright.warehouse.sql.LoadFailure;
import java.util.ArrayList;
import java.util.List;

/** Asks a server whether an account may do what loads need, without doing it. */
public final class Rights {
  private Rights() {}

  public static void requireForMart(Link link, String schema) {
    try (Server server = Server.connect(link, schema)) {
      require(server, List.of(schema));
    }
  }

  static void requireForLoads(
      Server server, WarehouseSettings.PostgreSql engine, List<String> schemas) {
    require(server, schemas);
    new Readers(server, engine.readers()).requireKnown();
  }

  private static void require(Server server, List<String> schemas) {
    List<String> lacks =
        new ArrayList<>(
            server.texts(
"""
select 'is read-only here' where current_setting('transaction_read_only') = 'on'
union all select 'may not create temporary tables' where not has_database_privilege(current_database(), 'temporary')
union all select 'does not own ' || count(*) || ' tables in etl' from pg_tables
  where schemaname = 'etl' and 'etl' = any (string_to_array(?, chr(31))) and not pg_has_role(tableowner, 'usage') having count(*) > 0
""",
                String.join("\u001f", schemas)));
    for (String schema : schemas) {
      lacks.addAll(
          server.texts(
"""
select case when n.oid is null then 'may not create the schema ' else 'may not create tables in the schema ' end || wanted
from cast(? as text) wanted left join pg_namespace n on n.nspname = wanted
where not coalesce(has_schema_privilege(n.oid, 'create') and has_schema_privilege(n.oid, 'usage'), has_database_privilege(current_database(), 'create'))
""",
              schema));
    }
    if (!lacks.isEmpty()) {
      throw new LoadFailure(
          "The user "
              + server.texts("select current_user").getFirst()
              + " "
              + String.join(", and ", lacks)
              + ".");
    }
  }
}
