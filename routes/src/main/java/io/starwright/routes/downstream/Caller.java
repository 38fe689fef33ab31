package io.starwright.routes.downstream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.starwright.config.model.Downstream;
import io.starwright.config.model.Project;
import io.starwright.config.syntax.Variables;
import io.starwright.routes.files.Failures;
import io.starwright.warehouse.sql.LoadFailure;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/**
 * Makes the calls of refresh hooks.
 *
 * @param scratch a folder for a command's output
 */
public record Caller(
    Project project, Occasion occasion, Path scratch, BooleanSupplier isCancelled) {

  private static final int LINES_QUOTED = 5;
  private static final int BYTES_READ = 64 << 10;
  private static final int LONGEST_QUOTATION = 1000;

  /**
   * Tells a hook which tables have changed since it last succeeded.
   *
   * @throws LoadFailure if it fails, or takes too long
   */
  public void call(Downstream.Call hook, List<String> tables) {
    if (hook instanceof Downstream.Request request) {
      WebRequest.send(
          request.endpoint(),
          request.method(),
          requireNonNullElse(
              request.body(), request.method().matches("GET|DELETE") ? "" : news(tables)));
      return;
    }
    Downstream.Command command = (Downstream.Command) hook;
    try {
      run(command, tables);
    } catch (IOException | IllegalArgumentException e) {
      throw new LoadFailure("It cannot be started: " + command.scrub(Failures.describe(e)) + ".");
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new LoadFailure("It was interrupted.");
    }
  }

  private String news(List<String> tables) {
    ObjectNode news =
        new JsonMapper()
            .createObjectNode()
            .put("project", project.name())
            .put("environment", project.environment())
            .put("event", occasion.event().word())
            .put("load_id", occasion.loadId());
    tables.forEach(news.putArray("tables")::add);
    return news.toString();
  }

  private void run(Downstream.Command command, List<String> tables)
      throws IOException, InterruptedException {
    List<String> words = new ArrayList<>(command.words());
    if (words.get(0).matches(".*[/\\\\].*")) {
      words.set(0, project.folder().resolve(words.get(0)).toString());
    }
    // A file, since a pipe would stay open for as long as any process that the command has left.
    Path output = scratch.resolve(command.name() + ".out");
    ProcessBuilder builder =
        new ProcessBuilder(words)
            .directory(project.folder().toFile())
            .redirectErrorStream(true)
            .redirectOutput(output.toFile());
    Map<String, String> variables = builder.environment();
    variables.put("STARWRIGHT_PROJECT", project.name());
    variables.put(Variables.ENVIRONMENT, project.environment());
    variables.put("STARWRIGHT_EVENT", occasion.event().word());
    variables.put("STARWRIGHT_LOAD_ID", Objects.toString(occasion.loadId(), ""));
    variables.put("STARWRIGHT_TABLES", String.join(",", tables));
    variables.putAll(command.variables());
    Process process = builder.start();
    try {
      process.getOutputStream().close();
      long deadline = System.nanoTime() + command.timeout().toNanos();
      while (!process.waitFor(100, TimeUnit.MILLISECONDS)) {
        if (isCancelled.getAsBoolean()) {
          throw new LoadFailure("It was interrupted.");
        }
        if (System.nanoTime() > deadline) {
          throw new LoadFailure(
              "It was ended after "
                  + command.timeout().toSeconds()
                  + " s."
                  + lastWords(command, output));
        }
      }
      if (process.exitValue() != 0) {
        throw new LoadFailure(
            "It ended with status " + process.exitValue() + "." + lastWords(command, output));
      }
    } finally {
      if (process.isAlive()) {
        List<ProcessHandle> started = process.descendants().toList();
        process.destroyForcibly();
        started.forEach(ProcessHandle::destroyForcibly);
      }
    }
  }

  /** Secrets go before the text is cut, so that no half of one is left. */
  private static String lastWords(Downstream.Command command, Path output) throws IOException {
    try (RandomAccessFile file = new RandomAccessFile(output.toFile(), "r")) {
      byte[] end = new byte[(int) Math.min(file.length(), BYTES_READ)];
      file.seek(file.length() - end.length);
      file.readFully(end);
      String text = command.scrub(new String(end, UTF_8)).strip();
      List<String> lines =
          text.substring(Math.max(0, text.length() - LONGEST_QUOTATION)).lines().toList();
      return lines.subList(Math.max(0, lines.size() - LINES_QUOTED), lines.size()).stream()
          .map(line -> "\n    " + line.replaceAll("\\p{Cntrl}", " "))
          .collect(joining());
    }
  }
}
