package io.starwright.ops.throwaway;

import java.nio.file.Path;
import io.starwright.warehouse.sql.LoadFailure;
import io.starwright.routes.files.Disk;
import java.sql.SQLException;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;

/**
 * An Iceberg catalog on a throwaway Trino, with a ledger and a staging folder of its own.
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

  /** Trino reads a {@code file:} location from {@code local.location}, so only the root will do. */
  private static final String ICEBERG_CATALOG =
      """
      create catalog %1$s using iceberg with (
        "iceberg.catalog.type" = 'jdbc',
        "iceberg.jdbc-catalog.catalog-name" = '%1$s',
        "iceberg.jdbc-catalog.driver-class" = 'org.postgresql.Driver',
        "iceberg.jdbc-catalog.connection-url" = '%2$s&currentSchema=iceberg',
        "iceberg.jdbc-catalog.default-warehouse-dir" = 'file://%3$s',
        "fs.native-local.enabled" = 'true',
        "local.location" = '/',
        "iceberg.add-files-procedure.enabled" = 'true',
        "iceberg.expire-snapshots.min-retention" = '0s',
        "iceberg.remove-orphan-files.min-retention" = '0s')
      """;

  /** What a model's {@code warehouse.url} says. */
  public String url() {
    return server.trino(name) + "&ledger=" + encoded(ledgerUrl()) + "&staging=" + encoded(staging().toString());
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

  public Path staging() {
    return server.folder().resolve(name).resolve("staging");
  }

  void create() {
    Disk.createFolder(staging());
    execute(server.postgres("postgres"), "create database " + name);
    execute(ledgerUrl(), ICEBERG_TABLES);
    execute(
        server.trino("system"),
        ICEBERG_CATALOG.formatted(name, ledgerUrl(), staging().resolveSibling("tables").toString().replace("'", "''")),
        "create catalog " + name + "_ledger using postgresql with (\"connection-url\" = '" + ledgerUrl() + "')");
  }

  public void drop() {
    execute(server.trino("system"), "drop catalog " + name, "drop catalog " + name + "_ledger");
    execute(server.postgres("postgres"), "drop database " + name + " with (force)");
    Disk.delete(server.folder().resolve(name));
  }

  private void execute(String url, String... statements) {
    try {
      Statements.execute(url, statements);
    } catch (SQLException e) {
      throw new LoadFailure("The throwaway Trino at " + server + " failed: " + String.valueOf(e.getMessage()).replace(server.ledgerPassword(), "***"), e);
    }
  }
}
