package io.starwright.ops.throwaway;

import io.starwright.routes.files.Disk;
import io.starwright.warehouse.sql.LoadFailure;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A private temporary folder, and the servers that run in it. Neither outlives this process, even
 * if that is killed: each is watched by a shell, which acts when its pipe from here closes.
 */
public final class Pen implements AutoCloseable {

  public static final String LOOPBACK = "127.0.0.1";

  private static final Duration PATIENCE = Duration.ofMinutes(5);

  /** The pause lets the servers end first. */
  private static final String FOLDER_WATCH =
      "trap '' INT TERM HUP; read -r _ || { sleep 2; rm -rf \"$1\"; }";

  private static final String SERVER_WATCH =
      """
      trap '' INT TERM HUP
      signal=$1; shift
      exec 3<&0
      "$@" </dev/null 3<&- & server=$!
      { read -r _ <&3; kill -s "$signal" "$server"; } & watcher=$!
      wait "$server"
      kill -s KILL "$watcher" 2>/dev/null
      """;

  /** The signal that ends a server at once, with all of its processes. */
  public enum Signal {
    QUIT,
    KILL
  }

  /** Fails, or says no, for as long as a server is not ready. */
  public interface Probe {
    boolean isReady() throws SQLException, IOException;
  }

  private record Server(String name, Process watch) {}

  private final Path folder;
  private final Process folderWatch;
  private final List<Server> servers = new ArrayList<>();
  private List<String> asOwner = List.of();

  public Pen(String name) throws IOException {
    folder = Files.createTempDirectory("starwright-" + name + "-");
    folderWatch =
        new ProcessBuilder("sh", "-c", FOLDER_WATCH, "sh", folder.toString())
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
  }

  public Path folder() {
    return folder;
  }

  /** Finds a program on the {@code PATH}, or where Debian keeps database servers. */
  public static Path program(String name, String remedy) {
    return Stream.of(
            path(),
            Stream.of(Path.of("/usr/sbin")),
            Disk.list(Path.of("/usr/lib/postgresql")).stream()
                .sorted(Comparator.reverseOrder())
                .map(version -> version.resolve("bin")))
        .flatMap(Function.identity())
        .map(directory -> directory.resolve(name).toAbsolutePath())
        .filter(Files::isExecutable)
        .findFirst()
        .orElseThrow(() -> new NotInstalled(name + " is not installed. Get it with:\n  " + remedy));
  }

  static Stream<Path> path() {
    return Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator))
        .map(Path::of);
  }

  public static int freePort() throws IOException {
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return free.getLocalPort();
    }
  }

  static String newSecret() {
    return UUID.randomUUID().toString().replace("-", "");
  }

  /** Database servers refuse to run as root, so root gives the pen to nobody. */
  public void shedRoot() throws IOException {
    if (System.getProperty("user.name").equals("root")) {
      Files.setOwner(
          folder,
          folder.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("nobody"));
      asOwner = List.of("setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups");
    }
  }

  /** Runs a program to its end. */
  public void run(String name, List<String> command) throws IOException {
    if (process(name, List.of(), command).start().onExit().join().exitValue() != 0) {
      throw failure(name, "failed");
    }
  }

  public void start(String name, Signal end, List<String> command) throws IOException {
    servers.add(
        new Server(
            name,
            process(name, List.of("sh", "-c", SERVER_WATCH, "sh", end.name()), command).start()));
  }

  private ProcessBuilder process(String name, List<String> watch, List<String> command) {
    return new ProcessBuilder(Stream.of(watch, asOwner, command).flatMap(List::stream).toList())
        .directory(folder.toFile())
        .redirectErrorStream(true)
        .redirectOutput(log(name).toFile());
  }

  private Path log(String name) {
    return folder.resolve(name + ".log");
  }

  /** Waits until the servers are ready, and fails as soon as one has ended. */
  public void await(Probe probe) {
    Instant deadline = Instant.now().plus(PATIENCE);
    CompletableFuture<LoadFailure> breakdown = onBreakdown();
    String lastAnswer = "";
    while (!breakdown.isDone()) {
      try {
        if (probe.isReady()) {
          return;
        }
      } catch (SQLException | IOException notYet) {
        lastAnswer = " (" + notYet.getMessage() + ")";
      }
      if (Instant.now().isAfter(deadline)) {
        throw failure(servers.get(0).name(), "did not get ready" + lastAnswer);
      }
      LockSupport.parkNanos(Duration.ofMillis(100).toNanos());
    }
    throw breakdown.join();
  }

  /** Completes when the first server ends, with its last words. */
  CompletableFuture<LoadFailure> onBreakdown() {
    return servers.stream()
        .map(server -> server.watch().onExit().thenApply(gone -> failure(server.name(), "ended")))
        .reduce((one, other) -> one.applyToEither(other, Function.identity()))
        .orElseThrow();
  }

  private LoadFailure failure(String name, String event) {
    List<String> lines =
        Disk.lines(log(name)).stream().filter(line -> !line.startsWith("\tat ")).toList();
    return new LoadFailure(
        "The throwaway's "
            + name
            + " "
            + event
            + ". The end of its log:\n"
            + String.join("\n", lines.subList(Math.max(0, lines.size() - 30), lines.size())));
  }

  @Override
  public void close() {
    servers.forEach(server -> release(server.watch()));
    Disk.delete(folder);
    release(folderWatch);
  }

  private static void release(Process watch) {
    try (OutputStream pipe = watch.getOutputStream()) {
      pipe.write('\n');
    } catch (IOException endedAlready) {
      // There is nothing left to tell.
    }
    watch.onExit().join();
  }
}
