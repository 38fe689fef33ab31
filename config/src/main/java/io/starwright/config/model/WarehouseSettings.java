package io.starwright.config.model;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * Where the star lives.
 *
 * @param memory what DuckDB may hold in memory before it spills to disk, such as {@code 4GB}
 * @param patience how long to wait for another program to let go of the warehouse, or of a table
 */
public record WarehouseSettings(Engine engine, String schema, String memory, Duration patience) {

  /** Where its tables are, with no secret. */
  public String address() {
    return engine instanceof DuckDbFile local
        ? local.file() + (schema.equals("main") ? "" : ", schema " + schema)
        : (engine instanceof Trino trino ? trino.link() : ((PostgreSql) engine).link())
            + ", schema "
            + schema;
  }

  /** The PostgreSQL database that holds the ledger and admits one writer, if there is one. */
  public Optional<PostgreSql> ledgerServer() {
    return engine instanceof Trino trino
        ? Optional.of(trino.ledger())
        : Optional.of(engine).filter(PostgreSql.class::isInstance).map(PostgreSql.class::cast);
  }

  /** The database that holds the tables. */
  public sealed interface Engine {}

  /** An embedded database, in one file. */
  public record DuckDbFile(Path file) implements Engine {}

  /**
   * A server.
   *
   * @param readers the roles that may read the star and the aggregates
   * @param holdsWorkflows whether the workflow store is there too
   */
  public record PostgreSql(
      Link link, List<String> readers, boolean hasForeignKeys, boolean holdsWorkflows)
      implements Engine {

    /** The server cuts a longer name short without a word. */
    public static final int LONGEST_NAME_IN_BYTES = 63;
  }

  /**
   * Iceberg tables that Trino works on.
   *
   * @param catalog Trino's name for the Iceberg catalog
   * @param ledger where the small tables of {@code etl} are, and where commits are decided
   * @param ledgerCatalog Trino's name for that database
   * @param localRows a table with no more rows is copied and worked on here
   * @param keepSnapshots how long Iceberg keeps the earlier states of a table
   */
  public record Trino(
      Link link,
      String catalog,
      PostgreSql ledger,
      String ledgerCatalog,
      Storage storage,
      long localRows,
      Duration keepSnapshots)
      implements Engine {}

  /** Where the tables' files are. Both Starwright and all of Trino's nodes can reach it. */
  public sealed interface Storage {

    /** A folder that has the same path on every machine. */
    record Folder(Path path) implements Storage {}

    /**
     * Object storage that speaks S3.
     *
     * @param prefix empty, or ending in a slash
     * @param link the endpoint, with the key as its user and the secret as its password
     */
    record Bucket(String name, String prefix, String region, Link link) implements Storage {}
  }
}
