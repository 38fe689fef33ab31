package io.starwright.ops.throwaway;

import java.nio.file.Path;
import java.util.Map;

/**
 * All that it takes to use a running {@link ThrowawayTrino}.
 *
 * @param folder holds the files of its warehouses
 */
public record TrinoAccess(
    int port, String token, int ledgerPort, String ledgerPassword, Path folder) {

  /** In a URL this reads as a token, and so is masked wherever secrets are. */
  String user() {
    return "token=" + token;
  }

  String trino(String path) {
    return "jdbc:trino://" + Pen.LOOPBACK + ":" + port + "/" + path + "?user=" + user();
  }

  String postgres(String database) {
    return ThrowawayPostgres.address(ledgerPort, database)
        + "?user="
        + ThrowawayPostgres.USER
        + "&password="
        + ledgerPassword;
  }

  /** Makes an empty warehouse. */
  public ThrowawayWarehouse newWarehouse() {
    return newWarehouse(Map.of());
  }

  /** Makes one whose Iceberg catalog has some more properties. */
  public ThrowawayWarehouse newWarehouse(Map<String, String> properties) {
    ThrowawayWarehouse warehouse =
        new ThrowawayWarehouse(this, "w" + Pen.newSecret().substring(0, 8));
    warehouse.create(properties);
    return warehouse;
  }

  @Override
  public String toString() {
    return Pen.LOOPBACK + ":" + port;
  }
}
