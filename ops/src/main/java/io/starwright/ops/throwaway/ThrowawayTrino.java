package io.starwright.ops.throwaway;

import io.starwright.routes.files.Disk;
import io.starwright.warehouse.sql.LoadFailure;
import java.io.IOException;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** Trino's coordinator and a worker, each a process on loopback, and a PostgreSQL for ledgers. */
public final class ThrowawayTrino implements AutoCloseable {

  /** What the nodes are tuned for. */
  public enum Tuning {
    /** Many statements on a few rows, where compiling hot code well costs more than it gains. */
    TESTS("-Xmx3g -XX:+UseSerialGC -XX:TieredStopAtLevel=1"),
    /** Millions of rows. */
    LOADS("-Xmx4g -XX:+UseSerialGC");

    private final String javaOptions;

    Tuning(String javaOptions) {
      this.javaOptions = javaOptions;
    }
  }

  private static final String JAVA_OPTIONS =
      "-Xms512m -XX:ReservedCodeCacheSize=512m -XX:+ExitOnOutOfMemoryError -XX:-UsePerfData"
          + " -XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote -Djava.io.tmpdir=tmp"
          + " -Duser.timezone=UTC -Duser.language=en -Duser.country=US"
          + " -Djdk.attach.allowAttachSelf=true --enable-native-access=ALL-UNNAMED"
          + " --sun-misc-unsafe-memory-access=allow";

  private static final String EVERY_NODE =
      """
      node.environment=throwaway
      node.internal-address=127.0.0.1
      node.bind-ip=127.0.0.1
      catalog.management=dynamic
      log.levels-file=log.properties
      http-server.log.enabled=false
      http-server.compression.enabled=false
      experimental.concurrent-startup=true
      """;

  private static final String COORDINATOR =
      """
      coordinator=true
      node-scheduler.include-coordinator=true
      catalog.store=memory
      web-ui.enabled=false
      query.max-history=1000
      discovery.store-cache-ttl=0s
      failure-detector.enabled=false
      """;

  private final Pen ledgers = new Pen("ledgers");
  private final Pen nodes = new Pen("trino");
  private final TrinoAccess access;

  public ThrowawayTrino(TrinoKit kit, Tuning tuning) throws IOException {
    try {
      String password = Pen.newSecret();
      // Each warehouse's catalog keeps a connection or two for good.
      int ledgerPort = ThrowawayPostgres.start(ledgers, password, "max_connections=1000");
      access =
          new TrinoAccess(
              Pen.freePort(),
              Pen.newSecret(),
              ledgerPort,
              password,
              nodes.folder().resolve("warehouses"));
      Disk.createFolder(nodes.folder().resolve("tmp"));
      Disk.write(nodes.folder().resolve("log.properties"), "io=WARN\norg=WARN\nBootstrap=WARN\n");
      // Whoever may make catalogs can read this user's files, and any local program or web page can
      // reach loopback. Trino takes passwords only over TLS, so the one user's name is the secret.
      String shared =
          EVERY_NODE
              + ("discovery.uri=http://" + Pen.LOOPBACK + ":" + access.port() + "\n")
              + ("internal-communication.shared-secret=" + Pen.newSecret() + "\n")
              + ("http-server.authentication.insecure.user-mapping.pattern=("
                  + access.user()
                  + ")\n")
              + "plugin.dir=plugin\n";
      Files.createSymbolicLink(nodes.folder().resolve("plugin"), kit.home().resolve("plugin"));
      startNode("coordinator", access.port(), shared + COORDINATOR, kit, tuning);
      startNode("worker", Pen.freePort(), shared + "coordinator=false\n", kit, tuning);
      nodes.await(this::hasBothNodes);
    } catch (IOException | RuntimeException e) {
      close();
      throw e;
    }
  }

  private void startNode(String name, int port, String settings, TrinoKit kit, Tuning tuning)
      throws IOException {
    Disk.write(
        nodes.folder().resolve(name + ".properties"),
        settings + "node.id=" + name + "\nhttp-server.http.port=" + port + "\n");
    List<String> command = new ArrayList<>(List.of(kit.java().toString()));
    command.addAll(List.of((JAVA_OPTIONS + " " + tuning.javaOptions).split(" ")));
    command.addAll(
        List.of(
            "-cp",
            kit.home().resolve("lib") + "/*",
            "-Dconfig=" + name + ".properties",
            "io.trino.server.TrinoServer"));
    nodes.start(name, Pen.Signal.KILL, command);
  }

  private boolean hasBothNodes() throws SQLException {
    try (Connection connection = DriverManager.getConnection(access.trino("system"));
        Statement statement = connection.createStatement();
        ResultSet count =
            statement.executeQuery(
                "select count(*) from system.runtime.nodes where state = 'active'")) {
      return count.next() && count.getInt(1) == 2;
    }
  }

  public TrinoAccess access() {
    return access;
  }

  /** Completes if one of the three servers ends. */
  public CompletableFuture<LoadFailure> onBreakdown() {
    return nodes.onBreakdown().applyToEither(ledgers.onBreakdown(), Function.identity());
  }

  @Override
  public void close() {
    try (ledgers) {
      nodes.close();
    }
  }
}
