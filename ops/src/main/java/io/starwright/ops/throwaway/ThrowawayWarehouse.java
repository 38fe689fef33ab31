package io.starwright.ops.throwaway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.starwright.routes.files.Disk;
import io.starwright.warehouse.sql.LoadFailure;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;

/**
 * An Iceberg catalog on a throwaway Trino, with a ledger and a storage folder of its own.
 *
 * @param name of the catalog, and of the ledger's database
 */
public record ThrowawayWarehouse(TrinoAccess server, String name) {

  /** Trino expects these to be there. */
  private static final String ICEBERG_TABLES =
      """
      create schema iceberg;
      create table iceberg.iceberg_tables (
        catalog_name varchar, table_namespace varchar, table_name varchar, metadata_location varchar,
        previous_metadata_location varchar, iceberg_type varchar(5),
        primary key (catalog_name, table_namespace, table_name));
      create table iceberg.iceberg_namespace_properties (
        catalog_name varchar, namespace varchar, property_key varchar, property_value varchar,
        primary key (catalog_name, namespace, property_key))
      """;

  /** What a model's {@code warehouse.url} says. */
  public String url() {
    return server.trino(name)
        + "&ledger="
        + encoded(ledgerUrl())
        + "&storage="
        + encoded(storage().toString());
  }

  private static String encoded(String option) {
    return URLEncoder.encode(option, UTF_8).replace("%2F", "/").replace("%3A", ":");
  }

  /** What Trino's own driver takes. */
  public String driverUrl(String schema) {
    return server.trino(name + "/" + schema) + "&timezone=UTC";
  }

  public String ledgerUrl() {
    return server.postgres(name);
  }

  public Path storage() {
    return server.folder().resolve(name);
  }

  void create(Map<String, String> moreProperties) {
    Map<String, String> iceberg = new HashMap<>(moreProperties);
    iceberg.put("iceberg.catalog.type", "jdbc");
    iceberg.put("iceberg.jdbc-catalog.catalog-name", name);
    iceberg.put("iceberg.jdbc-catalog.driver-class", "org.postgresql.Driver");
    iceberg.put("iceberg.jdbc-catalog.connection-url", ledgerUrl() + "&currentSchema=iceberg");
    iceberg.put("iceberg.jdbc-catalog.default-warehouse-dir", "local://" + storage());
    iceberg.put("iceberg.add-files-procedure.enabled", "true");
    iceberg.put("iceberg.expire-snapshots.min-retention", "0s");
    iceberg.put("iceberg.remove-orphan-files.min-retention", "0s");
    iceberg.put("fs.native-local.enabled", "true");
    // Trino reads even an absolute path from here, so only the root will do.
    iceberg.put("local.location", "/");
    Disk.createFolder(storage());
    execute(server.postgres("postgres"), "create database " + name);
    execute(ledgerUrl(), ICEBERG_TABLES);
    execute(
        server.trino("system"),
        catalog(name, "iceberg", iceberg),
        catalog(name + "_ledger", "postgresql", Map.of("connection-url", ledgerUrl())));
  }

  private static String catalog(String name, String connector, Map<String, String> properties) {
    return properties.entrySet().stream()
        .map(property ->
            '"' + property.getKey() + "\" = '" + property.getValue().replace("'", "''") + "'")
        .collect(joining(", ", "create catalog " + name + " using " + connector + " with (", ")"));
  }

  public void drop() {
    execute(server.trino("system"), "drop catalog " + name, "drop catalog " + name + "_ledger");
    execute(server.postgres("postgres"), "drop database " + name + " with (force)");
    Disk.delete(storage());
  }

  private void execute(String url, String... statements) {
    try {
      Statements.execute(url, statements);
    } catch (SQLException e) {
      throw new LoadFailure(
          "The throwaway Trino at "
              + server
              + " failed: "
              + String.valueOf(e.getMessage()).replace(server.ledgerPassword(), "***"),
          e);
    }
  }
}
