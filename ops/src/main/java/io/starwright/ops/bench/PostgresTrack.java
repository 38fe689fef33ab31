package io.starwright.ops.bench;

import io.starwright.config.reading.InvalidProjectException;
import io.starwright.ops.throwaway.Statements;
import io.starwright.warehouse.sql.LoadFailure;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.UUID;
import org.postgresql.Driver;

/**
 * Two databases of its own on a PostgreSQL server, which it drops at the end. The baseline is
 * {@code psql}, or a peer's jar.
 */
final class PostgresTrack implements Track {

  private static final Map<String, String> PSQL_SETTINGS =
      Map.of(
          "PGHOST",
          "PGHOST",
          "PGPORT",
          "PGPORT",
          "PGUSER",
          "user",
          "PGPASSWORD",
          "password",
          "PGSSLMODE",
          "sslmode");

  private final String url;
  private final Properties server;
  private final Path project;
  private final Path tables;
  private final Path script;
  private final String own = "starwright_bench_" + UUID.randomUUID().toString().substring(0, 8);
  private final String plain = own + "_baseline";

  /** Takes the script that makes the baseline's tables, and the one that loads a day. */
  PostgresTrack(String url, Path project, Path tables, Path script) {
    Properties parsed =
        url.matches("jdbc:postgresql://[^/]+/.*") ? Driver.parseURL(url, null) : null;
    if (parsed == null) {
      throw new InvalidProjectException(
          "--warehouse must be like jdbc:postgresql://host/database?user=name");
    }
    this.url = url;
    this.server = parsed;
    this.project = project;
    this.tables = tables;
    this.script = script;
  }

  private String urlOf(String database) {
    return url.replaceFirst("(//[^/]+/)[^?]*", "$1" + database);
  }

  private void administer(String... statements) {
    execute(url, statements);
  }

  private static void execute(String url, String... statements) {
    try {
      Statements.execute(url, statements);
    } catch (SQLException e) {
      throw new LoadFailure(
          "The benchmark needs a user who may make databases and take checkpoints: "
              + e.getMessage(),
          e);
    }
  }

  @Override
  public String reset() throws IOException, InterruptedException {
    close();
    administer("create database " + own, "create database " + plain);
    psql(tables, project);
    administer("checkpoint");
    return "warehouse: { url: '" + urlOf(own).replace("'", "''") + "' }\n";
  }

  @Override
  public void rest() {
    settle(own);
  }

  /**
   * Autovacuum and the checkpoint would otherwise take up one program's tables during the other's
   * run.
   */
  private void settle(String database) {
    execute(urlOf(database), "vacuum analyze", "checkpoint");
  }

  @Override
  public Measurement baseline(Path day) throws IOException, InterruptedException {
    Measurement run =
        script.toString().endsWith(".jar")
            ? Measurement.of(
                new ProcessBuilder(Trial.java(), "-jar", script.toString(), urlOf(plain))
                    .directory(day.toFile()),
                project.resolve("log"))
            : psql(script, day);
    settle(plain);
    return run;
  }

  private Measurement psql(Path file, Path folder) throws IOException, InterruptedException {
    ProcessBuilder psql =
        new ProcessBuilder(
                "psql",
                "-X",
                "-q",
                "-w",
                "-v",
                "ON_ERROR_STOP=1",
                "-d",
                plain,
                "-f",
                file.toString())
            .directory(folder.toFile());
    PSQL_SETTINGS.forEach((variable, name) ->
        Optional.ofNullable(server.getProperty(name))
            .ifPresent(value -> psql.environment().put(variable, value)));
    return Measurement.of(psql, project.resolve("log"));
  }

  @Override
  public Connection baselineWarehouse() throws SQLException {
    return DriverManager.getConnection(urlOf(plain));
  }

  @Override
  public Connection ownWarehouse() throws SQLException {
    return DriverManager.getConnection(urlOf(own));
  }

  @Override
  public void close() {
    administer("drop database if exists " + own, "drop database if exists " + plain);
  }
}
