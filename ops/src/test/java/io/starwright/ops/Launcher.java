package io.starwright.ops;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Starts the real program, as a process of its own, through the checkout's launcher. */
final class Launcher {

  static final Path SCRIPT = Path.of("../starwright").toAbsolutePath().normalize();

  // The first command builds the program, which must not count against any test's patience.
  static {
    try {
      finish(
          new ProcessBuilder(SCRIPT.toString(), "--version").redirectErrorStream(true).start(), 0);
    } catch (IOException | InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  private Launcher() {}

  /** Starts a command whose output, progress included, can be read as it comes. */
  static Process start(Sandbox project, String... arguments) throws IOException {
    return start(List.of(), project, arguments);
  }

  static Process start(List<String> wrapper, Sandbox project, String... arguments)
      throws IOException {
    return new ProcessBuilder(
            Stream.of(wrapper, List.of(SCRIPT.toString()), project.inProject(arguments))
                .flatMap(List::stream)
                .toList())
        .redirectErrorStream(true)
        .start();
  }

  /** Reads a process's output up to the first line that holds a text. */
  static void awaitLine(Process process, String text) throws IOException {
    BufferedReader output = process.inputReader(UTF_8);
    String line = output.readLine();
    while (line != null && !line.contains(text)) {
      line = output.readLine();
    }
    assertThat(line).as("a line with '%s'", text).isNotNull();
  }

  /** Waits for a process, which must end with a status, and returns the rest of its output. */
  static String finish(Process process, int status) throws InterruptedException {
    String output = process.inputReader(UTF_8).lines().collect(joining("\n"));
    assertThat(process.waitFor()).as(output).isEqualTo(status);
    return output;
  }
}
