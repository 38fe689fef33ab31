package io.starwright.ops.packaging;

import static java.util.Objects.requireNonNull;

import io.starwright.config.model.Project;
import io.starwright.ops.Main;
import io.starwright.ops.bench.Workload;
import io.starwright.ops.cli.Terminal;
import io.starwright.ops.cli.Wire;
import io.starwright.ops.demo.DemoCommand;
import io.starwright.routes.files.Disk;
import io.starwright.workflows.BlankStore;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * Runs everyday commands once, so that Java can cache the classes that they load. Takes the name of
 * the cache: {@code load}, or {@code brief} for the commands that start no engine.
 */
public final class Rehearsal {
  private final Path project;
  private final Terminal terminal;

  private Rehearsal(Path project) {
    PrintWriter nowhere = new PrintWriter(Writer.nullWriter());
    this.project = project;
    this.terminal = new Terminal(nowhere, nowhere, Map.of(), project, true);
  }

  public static void main(String[] arguments) throws IOException {
    Path folder = Files.createTempDirectory("starwright-rehearsal");
    try {
      if (arguments[0].equals("brief")) {
        new Rehearsal(folder).briefCommands();
      } else {
        new Rehearsal(folder)
            .loads(requireNonNull(Path.of(System.getProperty("java.class.path")).getParent()));
      }
    } finally {
      Disk.delete(folder);
    }
    // The cache's threads would keep the process alive.
    System.exit(0);
  }

  private void run(String... commands) {
    for (String command : commands) {
      Main.run(terminal, List.of(command.split(" ")));
    }
  }

  private void briefCommands() throws IOException {
    Disk.copyResource(DemoCommand.class, Project.FILE_NAME, project.resolve(Project.FILE_NAME));
    run(
        "--help",
        "run --help",
        "check",
        "query from/**/etl.loads --format csv",
        "query select/**/1");
    // A server that hangs up at once takes a command as far as the answer.
    try (ServerSocket server = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
      Wire.post(Project.stateFolderOf(project, ""), server.getLocalPort(), "secret");
      Thread.ofPlatform().start(() -> hangUp(server));
      run("run --as-of 2024-01-01");
    }
  }

  private static void hangUp(ServerSocket server) {
    try {
      server.accept().close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void loads(Path app) throws IOException {
    run("demo --no-serve --project .", "undo", "plan", "run --json", "tasks", "profile");
    // Large files are read in a way of their own.
    Path retail = project.resolve("retail");
    Workload.write(retail, 0.03);
    Disk.copyResource(Workload.class, Project.FILE_NAME, retail.resolve(Project.FILE_NAME));
    for (String day : List.of("day1", "day2")) {
      Disk.delete(retail.resolve("data"));
      Disk.move(retail.resolve(day), retail.resolve("data"));
      Disk.list(retail.resolve("data")).forEach(file -> Disk.backdate(file, Duration.ofMinutes(1)));
      run("run --project retail");
    }
    loadServerClasses(app.resolve("lib"));
    BlankStore.write(app.resolve("blank-store"));
  }

  /** There is no PostgreSQL to rehearse on, so the classes that it takes are only loaded. */
  private static void loadServerClasses(Path lib) throws IOException {
    for (Path jar : Disk.list(lib)) {
      if (jar.getFileName().toString().matches("(postgresql|starwright-warehouse)-.*\\.jar")) {
        try (ZipFile classes = new ZipFile(jar.toFile())) {
          classes.stream()
              .map(ZipEntry::getName)
              .filter(name -> name.matches("(org|io)/.*\\.class"))
              .forEach(Rehearsal::load);
        }
      }
    }
  }

  private static void load(String file) {
    try {
      Class.forName(
          file.replace(".class", "").replace('/', '.'), false, Rehearsal.class.getClassLoader());
    } catch (ClassNotFoundException | LinkageError _) {
      // It needs an optional library, so nothing that Starwright does would load it either.
    }
  }
}
