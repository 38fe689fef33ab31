package io.starwright.ops.packaging;

import static java.util.Objects.requireNonNull;

import io.starwright.ops.Main;
import io.starwright.ops.cli.Terminal;
import io.starwright.routes.files.Disk;
import io.starwright.workflows.BlankStore;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * Runs the everyday commands once, so that the Java runtime can archive the classes that they load.
 */
public final class Rehearsal {

  private Rehearsal() {}

  public static void main(String[] arguments) throws IOException {
    Path folder = Files.createTempDirectory("starwright-rehearsal");
    PrintWriter nowhere = new PrintWriter(Writer.nullWriter());
    Terminal terminal = new Terminal(nowhere, nowhere, Map.of(), Path.of(""), true);
    try {
      for (String command :
          List.of(
              "demo --no-serve",
              "undo",
              "plan",
              "run --json",
              "tasks",
              "profile",
              "query from/**/etl.loads --format csv",
              "check --help")) {
        Main.run(
            terminal,
            Stream.concat(Stream.of(command.split(" ")), Stream.of("--project", folder.toString()))
                .toList());
      }
      Main.run(terminal, List.of("--help"));
      Path app = requireNonNull(Path.of(System.getProperty("java.class.path")).getParent());
      loadServerClasses(app.resolve("lib"));
      BlankStore.write(app.resolve("blank-store"));
    } finally {
      Disk.delete(folder);
    }
    // The cache's threads would keep the process alive.
    System.exit(0);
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
    } catch (ClassNotFoundException | LinkageError needsAnOptionalLibrary) {
      // Nothing that Starwright does would load it either.
    }
  }
}
