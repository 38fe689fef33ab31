package io.starwright.ops.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** Two DuckDB files in the project's folder. The baseline is a bare JVM. */
record DuckDbTrack(Path project, Path script) implements Track {

  private Path plain() {
    return project.resolve("baseline.duckdb");
  }

  @Override
  public String reset() {
    return "";
  }

  @Override
  public Measurement baseline(Path day) throws IOException, InterruptedException {
    return Measurement.of(
        Trial.bareJava(Baseline.class, List.of(), List.of(plain().toString(), script.toString()))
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
