package io.starwright.ops.throwaway;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A PostgreSQL server on loopback, with one user. It never waits for the disk. */
public final class ThrowawayPostgres {

  public static final String USER = "etl";

  private ThrowawayPostgres() {}

  /**
   * Starts a server, which ends with its pen.
   *
   * @param settings each as {@code name=value}
   * @return its port
   */
  public static int start(Pen pen, String password, String... settings) throws IOException {
    Path initdb = Pen.program("initdb", "apt-get install postgresql");
    int port = Pen.freePort();
    Files.writeString(pen.folder().resolve("password"), password);
    pen.shedRoot();
    // Trino connects anew for each look at the ledger, and SCRAM is slow by design.
    pen.run(
        "initdb",
        List.of(
            initdb.toString(),
            "-D",
            "data",
            "-U",
            USER,
            "--pwfile=password",
            "--auth=md5",
            "--no-sync",
            "--no-locale",
            "--encoding=UTF8"));
    List<String> command = new ArrayList<>(List.of(initdb.resolveSibling("postgres").toString()));
    command.addAll(
        List.of("-D", "data", "-p", String.valueOf(port), "-h", Pen.LOOPBACK, "-k", "", "-F"));
    Stream.of(settings).forEach(setting -> command.add("--" + setting));
    pen.start("PostgreSQL", Pen.Signal.QUIT, command);
    pen.await(() -> {
      DriverManager.getConnection(address(port, "postgres"), USER, password).close();
      return true;
    });
    return port;
  }

  static String address(int port, String database) {
    return "jdbc:postgresql://" + Pen.LOOPBACK + ":" + port + "/" + database;
  }
}
