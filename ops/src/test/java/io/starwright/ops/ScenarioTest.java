package io.starwright.ops;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.opentest4j.TestAbortedException;

/**
 * Plays the stories under {@code src/test/resources/scenarios}. Their format is in
 * docs/development.md.
 */
@OnEveryWarehouse
@OnTrino
class ScenarioTest {

  private static final Path SCENARIOS = Path.of("src/test/resources/scenarios");

  private final Map<String, List<String>> remembered = new HashMap<>();

  static List<String> scenarios() throws IOException {
    try (Stream<Path> files = Files.walk(SCENARIOS)) {
      return files
          .filter(Files::isRegularFile)
          .map(file -> SCENARIOS.relativize(file).toString())
          .filter(name ->
              Stream.of(System.getProperty("scenario", "").split(",\\s*")).anyMatch(name::contains))
          .sorted()
          .toList();
    }
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("scenarios")
  void plays(String name, @TempDir Path folder) throws IOException {
    Sandbox project = new Sandbox(folder.resolve("a project [1]"));
    List<String> lines = Files.readAllLines(SCENARIOS.resolve(name));
    int[] starts =
        IntStream.rangeClosed(0, lines.size())
            .filter(i -> i == lines.size() || lines.get(i).startsWith("=== "))
            .toArray();
    boolean applies = true;
    for (int i = 0; i + 1 < starts.length; i++) {
      String[] head = (lines.get(starts[i]).substring(4) + " ").split(" ", 2);
      List<String> body =
          lines.subList(starts[i] + 1, starts[i + 1]).stream()
              .filter(line -> !line.startsWith("## "))
              .toList();
      try {
        if (head[0].equals("on")) {
          applies =
              Stream.of(head[1].strip().toUpperCase(Locale.ROOT).split(",? +"))
                  .anyMatch(word ->
                      word.equals("ANY") || TestWarehouse.valueOf(word) == project.warehouse);
        } else if (applies) {
          play(project, head[0], head[1].strip(), body);
        }
      } catch (TestAbortedException notInstalled) {
        throw notInstalled;
      } catch (AssertionError | RuntimeException e) {
        throw new AssertionError(name + ":" + (starts[i] + 1) + ": " + e.getMessage(), e);
      }
    }
  }

  private void play(Sandbox project, String verb, String argument, List<String> body)
      throws IOException {
    String text = String.join("\n", body) + "\n";
    switch (verb) {
      case "model" -> project.model(text);
      case "retail" -> Sandbox.retail(project.folder, text);
      case "edit" -> edit(project, body);
      case "file" -> {
        String[] words = (argument + " UTF-8").split(" ", -1);
        project.file(words[0], text.getBytes(Charset.forName(words[1])));
      }
      case "remove" -> Files.delete(project.folder.resolve(argument));
      case "env" -> project.environment.put(argument.split("=", 2)[0], argument.split("=", 2)[1]);
      case "sql" -> project.sql(text);
      case "starwright" -> {
        String[] call = (argument + "=>0").split("=>", -1);
        String[] words = Sandbox.wordsOf(call[0]);
        assertHolds(project.expect(Integer.parseInt(call[1].strip()), words), body);
      }
      case "query" ->
          assertThat(project.query(String.join("\n", body.subList(0, body.indexOf("----")))))
              .containsExactlyInAnyOrderElementsOf(
                  body.subList(body.indexOf("----") + 1, body.size()));
      case "remember" -> {
        remembered.put(argument, project.query(text));
        assertThat(remembered.get(argument)).isNotEmpty();
      }
      case "same" -> assertThat(project.query(text)).isEqualTo(remembered.get(argument));
      case "mail" -> {
        if (argument.equals("none")) {
          assertThat(project.newMail()).isEmpty();
        } else {
          assertThat(project.newMail()).anySatisfy(message -> assertHolds(message, body));
        }
      }
      default -> throw new IllegalArgumentException("Unknown block: " + verb);
    }
  }

  private static void edit(Sandbox project, List<String> body) throws IOException {
    String model = Files.readString(project.folder.resolve("starwright.yaml"));
    String old = String.join("\n", body.subList(0, body.indexOf("----")));
    assertThat(model).containsOnlyOnce(old);
    project.model(
        model.replace(old, String.join("\n", body.subList(body.indexOf("----") + 1, body.size()))));
  }

  private static void assertHolds(String text, List<String> lines) {
    for (String line : lines) {
      if (line.startsWith("! ")) {
        assertThat(text).doesNotContain(line.substring(2));
      } else {
        assertThat(text.toLowerCase(Locale.ROOT)).contains(line.toLowerCase(Locale.ROOT));
      }
    }
  }
}
