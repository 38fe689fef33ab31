package io.starwright.ops.bench;

import static java.util.Objects.requireNonNull;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;

/** Two DuckDB files in the project's folder. The baseline is a bare JVM. */
record DuckDbTrack(Path project, Path script) implements Track {

  private Path plain() {
    return project.resolve("baseline.duckdb");
  }

  @Override
  public String reset() {
    return "";
  }

  /** The driver is the one that Starwright uses, as its makers ship it. */
  @Override
  public Measurement baseline(Path day) throws IOException, InterruptedException {
    Path app = requireNonNull(Path.of(System.getProperty("java.class.path")).getParent());
    return Measurement.of(
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                app.resolve("baseline")
                    + File.separator
                    + "*"
                    + File.pathSeparator
                    + app.resolve("lib/starwright.jar"),
                Baseline.class.getName(),
                plain().toString(),
                script.toString())
            .directory(day.toFile()),
        project.resolve("log"));
  }

  @Override
  public Connection baselineWarehouse() throws SQLException {
    return Baseline.connect(plain());
  }

  @Override
  public Connection ownWarehouse() throws SQLException {
    return Baseline.connect(project.resolve("warehouse.duckdb"));
  }
}
