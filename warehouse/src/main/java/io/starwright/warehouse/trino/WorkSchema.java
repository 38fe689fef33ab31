package io.starwright.warehouse.trino;

import static io.starwright.warehouse.sql.Sql.quote;

import io.starwright.warehouse.sql.TableName;
import java.time.Instant;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The schema of one connection's work tables. Trino has no temporary ones. */
final class WorkSchema {

  private static final String PREFIX = "etl_work_";

  private final Coordinator trino;
  private final Ferry ferry;
  private @Nullable String name;
  private int tables;

  WorkSchema(Coordinator trino, Ferry ferry) {
    this.trino = trino;
    this.ferry = ferry;
  }

  TableName nextTable() {
    String schema = name;
    if (schema == null) {
      schema =
          PREFIX
              + Instant.now().getEpochSecond()
              + "_"
              + UUID.randomUUID().toString().substring(0, 8);
      trino.execute("create schema " + schema + ferry.locating(schema));
      name = schema;
    }
    return new TableName(schema, "t" + ++tables);
  }

  void drop() {
    Optional<String> schema = Optional.ofNullable(name);
    name = null;
    schema.ifPresent(used -> drop(trino, used));
  }

  private static void drop(Coordinator trino, String schema) {
    trino.execute("drop schema if exists " + quote(schema) + " cascade");
  }

  /** Drops those that were made before a moment, whose processes are taken for dead. */
  static void dropOlder(Coordinator trino, Instant moment) {
    trino.texts("show schemas").stream()
        .filter(schema -> schema.matches(PREFIX + "\\d{1,18}_\\w{8}"))
        .filter(schema ->
            Long.parseLong(schema.replaceAll("^" + PREFIX + "|_\\w{8}$", ""))
                <= moment.getEpochSecond())
        .forEach(schema -> drop(trino, schema));
  }
}
