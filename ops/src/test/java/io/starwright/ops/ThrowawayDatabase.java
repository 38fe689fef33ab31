package io.starwright.ops;

import static org.assertj.core.api.Assertions.assertThat;

import io.starwright.routes.files.Disk;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;

/** A throwaway database: a server on loopback, or an SQLite file. */
final class ThrowawayDatabase implements AutoCloseable {
  static final String PASSWORD = "s3cret-Passw0rd";

  enum Kind {
    POSTGRESQL,
    MARIADB,
    SQLITE
  }

  final Kind kind;
  private final Path folder = Files.createTempDirectory("starwright-database");
  private final int port;
  private Process server;
  private int databases;

  ThrowawayDatabase(Kind kind) throws IOException, InterruptedException {
    this.kind = kind;
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    switch (kind) {
      case POSTGRESQL -> startPostgreSql();
      case MARIADB -> startMariaDb();
      case SQLITE -> {}
    }
    try {
      Server.soon()
          .ignoreExceptions()
          .until(
              () -> {
                connect(url(kind == Kind.POSTGRESQL ? "postgres" : "mysql")).close();
                return true;
              });
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  private Path program(String name) {
    Optional<Path> found =
        Stream.of(
                Stream.of(System.getenv("PATH").split(File.pathSeparator)).map(Path::of),
                Stream.of(Path.of("/usr/sbin")),
                Disk.list(Path.of("/usr/lib/postgresql")).stream()
                    .map(version -> version.resolve("bin")))
            .flatMap(Function.identity())
            .map(directory -> directory.resolve(name))
            .filter(Files::isExecutable)
            .findFirst();
    if (found.isEmpty()) {
      Disk.delete(folder);
      assertThat(System.getenv("CI")).as("CI, where %s must be installed", name).isNull();
      System.err.println(
          "SKIPPED: the tests on " + kind + ", since " + name + " is not installed.");
    }
    return found.orElseGet(() -> Assumptions.abort(name + " is not installed"));
  }

  /** Neither server runs as root. */
  private Process start(String name, String... arguments) throws IOException {
    List<String> command = new ArrayList<>(List.of(program(name).toString()));
    if (System.getProperty("user.name").equals("root")) {
      Files.setOwner(
          folder,
          folder.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("nobody"));
      command.addAll(0, List.of("setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups"));
    }
    command.addAll(List.of(arguments));
    return new ProcessBuilder(command)
        .directory(folder.toFile())
        .redirectErrorStream(true)
        .redirectOutput(ProcessBuilder.Redirect.appendTo(folder.resolve("log").toFile()))
        .start();
  }

  private void run(String name, String... arguments) throws IOException, InterruptedException {
    assertThat(start(name, arguments).waitFor())
        .as(() -> Disk.text(folder.resolve("log")))
        .isZero();
  }

  private void startPostgreSql() throws IOException, InterruptedException {
    Files.writeString(folder.resolve("password"), PASSWORD);
    run(
        "initdb",
        "-D",
        "data",
        "-U",
        "etl",
        "--pwfile=password",
        "--auth=scram-sha-256",
        "--no-sync",
        "--no-locale",
        "-E",
        "UTF8");
    server =
        start(
            "postgres",
            "-D",
            "data",
            "-p",
            String.valueOf(port),
            "-h",
            "127.0.0.1",
            "-k",
            "",
            "-F",
            "-c",
            "wal_level=logical",
            // A session that turns synchronous_commit on waits for a standby that never comes.
            "-c",
            "synchronous_commit=local",
            "-c",
            "synchronous_standby_names=nobody");
  }

  private void startMariaDb() throws IOException, InterruptedException {
    String data = "--datadir=" + folder.resolve("data");
    Files.writeString(
        folder.resolve("start.sql"),
        "create user etl@'127.0.0.1' identified by '"
            + PASSWORD
            + "';\ngrant all on *.* to etl@'127.0.0.1';\n");
    run("mariadb-install-db", "--no-defaults", data, "--skip-test-db", "--innodb-log-file-size=8M");
    server =
        start(
            "mariadbd",
            "--no-defaults",
            data,
            "--port=" + port,
            "--bind-address=127.0.0.1",
            "--socket=" + folder.resolve("socket"),
            "--skip-name-resolve",
            "--init-file=" + folder.resolve("start.sql"),
            "--innodb-log-file-size=8M",
            "--character-set-server=utf8mb4",
            "--default-time-zone=+05:00");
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
    if (server != null) {
      server.destroy();
      server.onExit().join();
    }
    Disk.delete(folder);
  }
}
