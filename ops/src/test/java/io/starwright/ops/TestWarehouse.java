package io.starwright.ops;

import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.starwright.routes.files.Disk;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/**
 * Where a sandbox keeps its star. The build runs the tests that are {@link OnEveryWarehouse} once
 * for each of DuckDB and PostgreSQL, and those that are {@link OnTrino} on Trino.
 */
enum TestWarehouse {
  DUCKDB,
  POSTGRESQL,
  TRINO;

  private static ThrowawayDatabase server;
  private static final Map<Path, String> DATABASES = new HashMap<>();

  static TestWarehouse chosen() {
    return valueOf(System.getProperty("warehouse", "duckdb").toUpperCase(Locale.ROOT));
  }

  /** The URL with which a driver reaches a project's warehouse, with the account in it. */
  String urlFor(Path project) {
    return switch (this) {
      case DUCKDB ->
          "jdbc:duckdb:"
              + project.resolve("warehouse.duckdb")
              + ";autoinstall_known_extensions=false";
      case POSTGRESQL -> databaseFor(project) + "?user=etl&password=" + ThrowawayDatabase.PASSWORD;
      case TRINO -> TestTrino.warehouseFor(project).driverUrl("main");
    };
  }

  /** Gives a project a copy of another's warehouse, once it has a copy of its folder. */
  void copy(Path from, Path to) {
    assumeFalse(this == TRINO, "Iceberg's files name their own paths, so they cannot be copied");
    if (this == POSTGRESQL) {
      String original = databaseFor(from);
      String copy = server.createLike(original);
      DATABASES.put(to, copy);
      Path model = to.resolve("starwright.yaml");
      Disk.write(model, Disk.text(model).replace(original + "?", copy + "?"));
    }
  }

  /** One server does for all tests, with a database for each project. */
  private static synchronized String databaseFor(Path project) {
    if (server == null) {
      try {
        server = new ThrowawayDatabase(ThrowawayDatabase.Kind.POSTGRESQL);
      } catch (IOException e) {
        throw new IllegalStateException(e);
      }
      Runtime.getRuntime().addShutdownHook(new Thread(server::close));
    }
    return DATABASES.computeIfAbsent(project, folder -> server.create());
  }

  /** A model, pointed at a project's warehouse. Its lines keep their numbers. */
  String point(String model, Path project) {
    String address = this == TRINO ? TestTrino.urlFor(project) : urlFor(project);
    if (this == DUCKDB || model.contains(address)) {
      return model;
    }
    String url = "url: \"" + address + "\"";
    return model.contains("\nwarehouse: {")
        ? model.replace("\nwarehouse: {", "\nwarehouse: { " + url + ",")
        : model + "\nwarehouse: { " + url + " }\n";
  }
}
