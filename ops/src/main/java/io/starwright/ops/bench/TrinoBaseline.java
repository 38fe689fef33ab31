package io.starwright.ops.bench;

import static java.util.Objects.requireNonNull;

import io.starwright.ops.throwaway.Statements;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;

/**
 * A bare program that gets files to Trino and runs an SQL file there. It needs only the two
 * drivers.
 */
public final class TrinoBaseline {

  /** The variable with Trino's URL, which holds a secret and so is no argument. */
  static final String URL = "TRINO_URL";

  private TrinoBaseline() {}

  /** Takes DuckDB's SQL file and Trino's. */
  public static void main(String[] arguments) throws IOException, SQLException {
    try (Connection duckDb = Baseline.connect(Path.of(""));
        Statement statement = duckDb.createStatement()) {
      statement.execute(Files.readString(Path.of(arguments[0])));
    }
    run(requireNonNull(System.getenv(URL)), Path.of(arguments[1]));
  }

  /** Trino takes one statement at a time. Each ends a line with a semicolon. */
  static void run(String url, Path script) throws IOException, SQLException {
    Statements.execute(url, Files.readString(script).split(";\\s*(\n|$)"));
  }
}
