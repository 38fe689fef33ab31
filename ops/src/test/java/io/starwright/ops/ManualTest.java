package io.starwright.ops;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import io.starwright.routes.files.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.snakeyaml.engine.v2.api.Dump;
import org.snakeyaml.engine.v2.api.DumpSettings;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.schema.CoreSchema;

/** What the manual shows is so. docs/development.md says how its pages are read. */
class ManualTest {
  private static final Path DOCS = Path.of("../docs");
  private static final Pattern BLOCK =
      Pattern.compile("(?ms)(?:^`([^`\n]+)`:\n\n)?^```(\\w*)\n(.*?)^```");
  private static final Map<?, ?> SURROUNDINGS =
      (Map<?, ?>) yaml(Disk.text(Path.of("src/test/resources/manual.yaml")));

  @TempDir Path folder;

  /** A piece of a model, and where it is shown. */
  record Shown(String page, String text) {
    @Override
    public String toString() {
      return page + ": " + text.lines().findFirst().orElseThrow();
    }
  }

  private static Stream<Path> pages() {
    return Stream.concat(
        Stream.of(Path.of("../README.md")),
        Disk.list(DOCS).stream().filter(file -> file.toString().endsWith(".md")));
  }

  @Test
  void theTutorialWorks() throws IOException {
    assertThat(play(Disk.text(DOCS.resolve("tutorial.md")), folder)).isGreaterThan(8);
  }

  @Test
  void theRecipesWork() throws IOException {
    int commands = 0;
    for (String recipe : Disk.text(DOCS.resolve("recipes.md")).split("\n## ", -1)) {
      commands += play(recipe, Files.createTempDirectory(folder, "recipe"));
    }
    assertThat(commands).isGreaterThan(8);
  }

  /** Returns how many commands it has run. */
  private static int play(String page, Path folder) throws IOException {
    Sandbox project = new Sandbox(folder);
    List<Server> servers = new ArrayList<>();
    int commands = 0;
    try {
      for (MatchResult block : BLOCK.matcher(page).results().toList()) {
        if (block.group(1) != null) {
          project.file(block.group(1), block.group(3));
        } else if (block.group(2).equals("console")) {
          for (String exchange :
              block
                  .group(3)
                  .substring("$ starwright ".length())
                  .split("(?m)^\\$ starwright ", -1)) {
            commands++;
            if (exchange.startsWith("serve")) {
              servers.add(new Server(project));
            } else if (servers.isEmpty()) {
              assertPrints(project, exchange);
            } else {
              Server.soon().untilAsserted(() -> assertPrints(project, exchange));
            }
          }
        }
      }
    } finally {
      servers.forEach(Server::close);
    }
    return commands;
  }

  private static void assertPrints(Sandbox project, String exchange) {
    String command = exchange.lines().findFirst().orElseThrow();
    Sandbox.Result result = project.plainCall(Sandbox.wordsOf(command));
    assertThat(result.status()).as("%s: %s", command, result.all()).isZero();
    exchange
        .lines()
        .skip(1)
        .filter(line -> !line.equals("..."))
        .forEach(line ->
            assertThat(result.all().replaceAll(" +", " "))
                .as(command)
                .contains(line.strip().replaceAll(" +", " ")));
  }

  static Stream<Shown> models() {
    return pages()
        .filter(page ->
            !((List<?>) SURROUNDINGS.get("skipped")).contains(page.getFileName().toString()))
        .flatMap(page ->
            BLOCK
                .matcher(Disk.text(page))
                .results()
                .filter(block -> block.group(2).equals("yaml"))
                .map(block -> new Shown(page.getFileName().toString(), block.group(3))));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("models")
  void isValid(Shown shown) {
    Map<?, ?> setting =
        ((List<?>) SURROUNDINGS.get("blocks"))
            .stream()
                .<Map<?, ?>>map(Map.class::cast)
                .filter(entry ->
                    entry.get("page").equals(shown.page())
                        && shown
                            .text()
                            .startsWith((String) requireNonNullElse(entry.get("starts"), "")))
                .findFirst()
                .orElse(Map.of());
    Object piece = yaml(shown.text());
    for (Object name : ((List<?>) requireNonNullElse(setting.get("at"), List.of())).reversed()) {
      piece = Map.of(name, piece);
    }
    boolean isWhole = shown.text().matches("(?s)name:.*\nsources:.*");
    Sandbox project =
        new Sandbox(folder)
            .model(
                isWhole
                    ? shown.text()
                    : new Dump(DumpSettings.builder().setDereferenceAliases(true).build())
                        .dumpToString(
                            overlay(
                                overlay(
                                    SURROUNDINGS.get("base"),
                                    requireNonNullElse(setting.get("over"), Map.of())),
                                piece))
                        .replace(": null", ":"));
    ((Map<?, ?>) requireNonNullElse(setting.get("files"), Map.of()))
        .forEach((name, text) -> project.file((String) name, (String) text));
    Pattern.compile("\\$\\{(\\w+)}")
        .matcher(shown.text())
        .results()
        .forEach(variable -> project.environment.put(variable.group(1), "secret"));
    project.expect(0, "check");
  }

  private static Object yaml(String text) {
    return new Load(LoadSettings.builder().setSchema(new CoreSchema()).build())
        .loadFromString(text);
  }

  private static Object overlay(Object below, Object above) {
    if (!(below instanceof Map<?, ?> lower && above instanceof Map<?, ?> upper)) {
      return above;
    }
    Map<Object, Object> both = new LinkedHashMap<>(lower);
    upper.forEach((name, value) -> both.put(name, overlay(lower.get(name), value)));
    return both;
  }

  @Test
  void everyLinkLeadsSomewhere() {
    assertThat(pages())
        .allSatisfy(page ->
            assertThat(
                    Pattern.compile("]\\((?!http)([^)#]*)#?([^)]*)\\)")
                        .matcher(Disk.text(page))
                        .results())
                .allSatisfy(link -> {
                  Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
                  assertThat(target).exists();
                  if (!link.group(2).isEmpty()) {
                    assertThat(
                            Disk.lines(target).stream()
                                .filter(line -> line.startsWith("#"))
                                .map(heading ->
                                    heading
                                        .toLowerCase(Locale.ROOT)
                                        .replaceAll("^#+ |[^\\w -]", "")
                                        .replace(' ', '-')))
                        .as("%s in %s", link.group(), page)
                        .contains(link.group(2));
                  }
                }));
  }

  @Test
  void everyCommandIsInTheReference() {
    String reference = Disk.text(DOCS.resolve("operations.md"));
    assertThat(
            Pattern.compile("(?m)^  ([a-z]+)  ")
                .matcher(new Sandbox(folder).plainCall("--help").out())
                .results()
                .map(command -> command.group(1)))
        .hasSizeGreaterThan(30)
        .allSatisfy(
            command -> assertThat(reference).containsPattern("(?m)^\\|[^|]*`" + command + "\\b"));
  }
}
