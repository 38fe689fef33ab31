package io.starwright.config.model;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/**
 * Where the star lives.
 *
 * @param memory what DuckDB may hold in memory before it spills to disk, such as {@code 4GB}
 * @param patience how long to wait for another program to let go of the warehouse, or of a table
 */
public record WarehouseSettings(Engine engine, String schema, String memory, Duration patience) {

  /** Where its tables are, with no secret. */
  public String address() {
    return engine instanceof PostgreSql server
        ? server.link() + ", schema " + schema
        : ((DuckDbFile) engine).file() + (schema.equals("main") ? "" : ", schema " + schema);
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
}
