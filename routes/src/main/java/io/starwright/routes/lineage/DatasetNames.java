package io.starwright.routes.lineage;

import io.openlineage.client.utils.DatasetIdentifier;
import io.openlineage.client.utils.jdbc.JdbcDatasetUtils;
import io.starwright.config.model.Link;
import io.starwright.config.model.Place;
import io.starwright.config.model.SourceTable;
import io.starwright.config.model.WarehouseSettings;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;

/**
 * Names tables by OpenLineage's conventions, so that other tools' lineage joins up with a load's.
 */
final class DatasetNames {

  /** A dataset. Neither part holds a secret. */
  record Name(String namespace, String name) {}

  private DatasetNames() {}

  /** There is no convention for DuckDB, so its file takes the place of a server. */
  static Name of(WarehouseSettings warehouse, String table) {
    if (warehouse.engine() instanceof WarehouseSettings.PostgreSql server) {
      return inDatabase(server.link(), List.of(warehouse.schema(), table));
    }
    if (warehouse.engine() instanceof WarehouseSettings.Trino trino) {
      return inDatabase(trino.link(), List.of(warehouse.schema(), table));
    }
    Path file = ((WarehouseSettings.DuckDbFile) warehouse.engine()).file();
    String database = file.getFileName().toString().replaceFirst("\\..*", "");
    return new Name("duckdb://" + file, String.join(".", database, warehouse.schema(), table));
  }

  /** A table of files is named by their pattern, so that it is one dataset from load to load. */
  static Name of(SourceTable table) {
    Place place = table.place();
    if (place instanceof Place.Database database) {
      List<String> parts = List.of(table.file().replaceAll("[\"`\\[\\]]", "").split("\\.", -1));
      boolean lacksSchema =
          parts.size() == 1 && database.link().url().startsWith("jdbc:postgresql:");
      return inDatabase(database.link(), lacksSchema ? List.of("public", parts.get(0)) : parts);
    }
    if (place instanceof Place.Sftp sftp) {
      Name folder = split(sftp.link().toString());
      return new Name(
          folder.namespace().replaceFirst("^sftp://(.*@)?", "file://"),
          folder.name().replaceFirst("/?$", "/") + table.file());
    }
    if (place instanceof Place.Web web) {
      return split(web.link().scrub(web.address().replaceFirst("[?#].*", "")));
    }
    return place instanceof Place.Route
        ? new Name("camel", table.qualifiedName())
        : new Name(
            "file", (table.file().startsWith("/") ? "" : table.folder() + "/") + table.file());
  }

  private static Name split(String url) {
    String server = url.replaceFirst("^(\\w+://[^/]*).*", "$1");
    return new Name(server, url.substring(server.length()));
  }

  private static Name inDatabase(Link link, List<String> parts) {
    // The library puts the database's name before the parts, in the list that it is given.
    DatasetIdentifier named =
        JdbcDatasetUtils.getDatasetIdentifier(
            link.url().replaceFirst("^jdbc:mariadb:", "jdbc:mysql:"),
            new ArrayList<>(parts),
            new Properties());
    return new Name(named.getNamespace().replaceFirst("[?;].*", ""), named.getName());
  }
}
