package io.starwright.ops.packaging;

import io.starwright.ops.Main;
import io.starwright.ops.cli.Terminal;
import io.starwright.routes.files.Disk;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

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
              "query from/**/etl.loads --format csv",
              "check --help")) {
        Main.run(
            terminal,
            Stream.concat(Stream.of(command.split(" ")), Stream.of("--project", folder.toString()))
                .toList());
      }
      Main.run(terminal, List.of("--help"));
    } finally {
      Disk.delete(folder);
    }
    // The cache's threads would keep the process alive.
    System.exit(0);
  }
}
