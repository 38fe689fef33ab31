package io.starwright.ops;

import io.starwright.ops.throwaway.NotInstalled;
import io.starwright.ops.throwaway.Pen;
import io.starwright.ops.throwaway.ThrowawayPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Locale;

/** A throwaway database: a server on loopback, or an SQLite file. */
final class ThrowawayDatabase implements AutoCloseable {
  static final String PASSWORD = "s3cret-Passw0rd";

  enum Kind {
    POSTGRESQL,
    MARIADB,
    SQLITE
  }

  final Kind kind;
  private final Pen pen = new Pen("database");
  private final Path folder = pen.folder();
  private final int port;
  private int databases;

  ThrowawayDatabase(Kind kind) throws IOException {
    this.kind = kind;
    try {
      port =
          switch (kind) {
            case POSTGRESQL -> startPostgreSql();
            case MARIADB -> startMariaDb();
            case SQLITE -> 0;
          };
    } catch (RuntimeException e) {
      close();
      throw e instanceof NotInstalled lack ? Skipping.of(kind.name(), lack) : e;
    }
  }

  private int startPostgreSql() throws IOException {
    // A session that turns synchronous_commit on waits for a standby that never comes.
    return ThrowawayPostgres.start(
        pen,
        PASSWORD,
        "wal_level=logical",
        "synchronous_commit=local",
        "synchronous_standby_names=nobody");
  }

  private int startMariaDb() throws IOException {
    String remedy = "apt-get install mariadb-server";
    String data = "--datadir=" + folder.resolve("data");
    int free = Pen.freePort();
    Files.writeString(
        folder.resolve("start.sql"),
        "create user etl@'127.0.0.1' identified by '"
            + PASSWORD
            + "';\ngrant all on *.* to etl@'127.0.0.1';\n");
    pen.shedRoot();
    pen.run(
        "install",
        List.of(
            Pen.program("mariadb-install-db", remedy).toString(),
            "--no-defaults",
            data,
            "--skip-test-db",
            "--innodb-log-file-size=8M"));
    pen.start(
        "MariaDB",
        Pen.Signal.KILL,
        List.of(
            Pen.program("mariadbd", remedy).toString(),
            "--no-defaults",
            data,
            "--port=" + free,
            "--bind-address=127.0.0.1",
            "--socket=" + folder.resolve("socket"),
            "--skip-name-resolve",
            "--init-file=" + folder.resolve("start.sql"),
            "--innodb-log-file-size=8M",
            "--character-set-server=utf8mb4",
            "--default-time-zone=+05:00"));
    pen.await(() -> {
      connect("jdbc:mariadb://127.0.0.1:" + free + "/mysql").close();
      return true;
    });
    return free;
  }

  private String url(String database) {
    return kind == Kind.SQLITE
        ? "jdbc:sqlite:" + folder.resolve(database)
        : "jdbc:" + kind.name().toLowerCase(Locale.ROOT) + "://127.0.0.1:" + port + "/" + database;
  }

  /** Makes an empty database, and returns its URL. */
  String create() {
    String name = "source" + ++databases;
    if (kind != Kind.SQLITE) {
      execute(url(kind == Kind.POSTGRESQL ? "postgres" : "mysql"), "create database " + name);
    }
    return url(name);
  }

  /** Makes a copy of a database in PostgreSQL, and returns its URL. */
  String createLike(String url) {
    String name = "copy" + ++databases;
    execute(
        url("postgres"), "create database " + name + " template " + url.replaceFirst(".*/", ""));
    return url(name);
  }

  static Connection connect(String url) throws SQLException {
    return DriverManager.getConnection(
        url + (url.startsWith("jdbc:mariadb") ? "?sslMode=disable" : ""), "etl", PASSWORD);
  }

  static void execute(String url, String... statements) {
    try (Connection connection = connect(url);
        Statement statement = connection.createStatement()) {
      for (String sql : statements) {
        statement.execute(sql);
      }
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public void close() {
    pen.close();
  }
}
