package io.starwright.routes.mail;

import io.starwright.config.model.Project;
import io.starwright.routes.files.Disk;
import java.net.URI;
import java.nio.file.Path;
import java.util.Optional;

/**
 * The console's address, for the links in mail. A load from the command line uses the one that was
 * last served.
 */
public final class ConsoleLink {
  private ConsoleLink() {}

  private static Path file(Project project) {
    return project.stateFolder().resolve("console-url");
  }

  public static void remember(Project project, URI address) {
    Disk.write(file(project), address + "\n");
  }

  /** The address of a page; empty if the console has never run and the model names none. */
  public static Optional<String> to(Project project, String path) {
    return Optional.ofNullable(project.operations().console().url())
        .map(URI::toString)
        .or(() -> Disk.lines(file(project)).stream().findFirst())
        .map(base -> base + path);
  }

  /** A paragraph that leads to a page, or else to a command. */
  static String paragraph(Project project, String purpose, String path, String command) {
    return "\n"
        + purpose
        + to(project, path).map(link -> ":\n" + link).orElse(" with: starwright " + command)
        + "\n";
  }
}
