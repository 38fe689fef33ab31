package io.starwright.ops.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;

/** A bare program that runs an SQL file on a DuckDB file. It needs nothing but the driver. */
public final class Baseline {

  private Baseline() {}

  /** Takes the database file and the SQL file. */
  public static void main(String[] arguments) throws IOException, SQLException {
    try (Connection connection = connect(Path.of(arguments[0]));
        Statement statement = connection.createStatement()) {
      statement.execute(Files.readString(Path.of(arguments[1])));
    }
  }

  static Connection connect(Path database) throws SQLException {
    Properties settings = new Properties();
    settings.setProperty("autoinstall_known_extensions", "false");
    return DriverManager.getConnection("jdbc:duckdb:" + database, settings);
  }
}
