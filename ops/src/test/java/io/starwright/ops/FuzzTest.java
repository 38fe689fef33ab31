package io.starwright.ops;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.starwright.config.model.ColumnType;
import io.starwright.config.model.Cron;
import io.starwright.config.model.SourceTable;
import io.starwright.config.model.SqlWords;
import io.starwright.config.reading.InvalidProjectException;
import io.starwright.config.reading.ProjectReader;
import io.starwright.config.syntax.Secrets;
import io.starwright.routes.csv.CsvFile;
import io.starwright.routes.csv.Header;
import io.starwright.routes.files.Disk;
import io.starwright.routes.files.FilePattern;
import io.starwright.routes.format.Appetite;
import io.starwright.routes.format.Conversion;
import io.starwright.warehouse.SqlInspector;
import io.starwright.warehouse.sql.LoadFailure;
import io.starwright.warehouse.sql.Outline;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * What Starwright parses itself takes any text: it reads it, or refuses it in its own words. {@code
 * -Dfuzz} multiplies the rounds.
 */
class FuzzTest {
  private static final int EFFORT = Integer.getInteger("fuzz", 1);
  private static final Pattern TOKEN = Pattern.compile("(?s)\\w+|.");
  private static final List<String> ODDITIES =
      List.of(
          "",
          "\"",
          "'",
          ",",
          ";",
          ":",
          "\n",
          "\r",
          "\t",
          "\0",
          " ",
          "[",
          "]",
          "{",
          "}",
          "(",
          ")",
          "<",
          ">",
          "*",
          "?",
          "\\",
          "/",
          ".",
          "-",
          "#",
          "&",
          "$",
          "${",
          "%",
          "0",
          "-1",
          "99999999999999999999",
          "2147483648",
          "1e999999999999",
          "0.5",
          "null",
          "true",
          "\u00A0",
          "\uFEFF",
          "\u0301",
          "İ",
          "\uD83D\uDE00",
          "[]",
          "{}",
          "''",
          "--",
          "/*");

  @TempDir Path folder;
  private final Random random = new Random(Long.getLong("seed", 1));

  /** One input for each place at which something else was thrown. */
  private final Map<String, String> crashes = new TreeMap<>();

  private interface Reader {
    void read(String text) throws IOException;
  }

  @AfterEach
  void nothingHasCrashed() {
    assertThat(crashes).isEmpty();
  }

  private String mutated(String seed) {
    List<String> tokens =
        new ArrayList<>(TOKEN.matcher(seed).results().map(MatchResult::group).toList());
    for (int changes = 1 + random.nextInt(2); changes > 0; changes--) {
      int at = random.nextInt(tokens.size());
      // Most tokens are spaces and marks, whose change seldom gets past the syntax.
      for (int tries = 0; tries < 3 && tokens.get(at).length() < 2; tries++) {
        at = random.nextInt(tokens.size());
      }
      String other =
          random.nextBoolean()
              ? ODDITIES.get(random.nextInt(ODDITIES.size()))
              : tokens.get(random.nextInt(tokens.size()));
      tokens.set(at, random.nextInt(4) == 0 ? tokens.get(at) + other : other);
    }
    return String.join("", tokens);
  }

  /** Returns how many of the texts were read. */
  private int fuzz(
      List<String> seeds, int rounds, Class<? extends RuntimeException> refusal, Reader reader) {
    int read = 0;
    for (int round = 0; round < rounds * EFFORT; round++) {
      String seed = seeds.get(random.nextInt(seeds.size()));
      String text = mutated(seed);
      try {
        reader.read(text);
        read++;
      } catch (IOException | RuntimeException | StackOverflowError e) {
        if (!refusal.isInstance(e)) {
          crashes.putIfAbsent(
              Stream.of(e.getStackTrace())
                  .filter(frame -> frame.getClassName().startsWith("io.starwright"))
                  .findFirst()
                  .orElseThrow()
                  .toString(),
              e
                  + " for "
                  + text.lines().filter(line -> seed.lines().noneMatch(line::equals)).toList()
                  + "\n");
        }
      }
    }
    return read;
  }

  private static List<String> seedModels() throws IOException {
    try (Stream<Path> files = Files.walk(Path.of("src/test/resources/scenarios"))) {
      return files
          .filter(Files::isRegularFile)
          .sorted()
          .map(Disk::text)
          .flatMap(scenario ->
              Pattern.compile("(?ms)^=== (model|retail)\n(.+?)^===").matcher(scenario).results())
          .map(block -> (block.group(1).equals("retail") ? Sandbox.RETAIL : "") + block.group(2))
          .toList();
    }
  }

  @Test
  void models() throws IOException {
    ProjectReader alone = new ProjectReader(Map.of(), (_, _) -> {});
    assertThat(
            fuzz(
                seedModels(),
                3000,
                InvalidProjectException.class,
                text -> alone.read(folder, Secrets.mask(alone.read(folder, text).text()))))
        .isPositive();
    ProjectReader withSql = new ProjectReader(Map.of(), new SqlInspector());
    assertThat(
            fuzz(
                seedModels(),
                100,
                InvalidProjectException.class,
                text -> withSql.read(folder, text)))
        .isPositive();
  }

  @Test
  void delimitedText() {
    Path path = folder.resolve("a.csv");
    CsvFile file =
        new CsvFile(SourceTable.standalone(folder, "a.csv", ZoneOffset.UTC), "a.csv", path);
    assertThat(
            fuzz(
                List.of(
                    "Title\n\nid,\"na\nme\",amount\n10,\"a \"\"b\"\"\",1.5\r\n20,,\nTotal,,3",
                    "id;name\n10;Győr\n"),
                2000,
                LoadFailure.class,
                text -> {
                  Files.write(path, text.getBytes(UTF_8));
                  file.forEachRow(
                      random.nextBoolean()
                          ? Header.guess(file)
                          : Header.find(file, Set.of("id", "name")),
                      (_, _) -> true);
                }))
        .isPositive();
  }

  @Test
  void otherFormats() {
    Map<String, String> samples =
        Map.of(
            "a.json",
            "[{\"id\": 10, \"of\": {\"at\": [1.5e3, null]}, \"price\": 2.50}, {\"id\": \"xy\","
                + " \"ok\": true}]",
            "{ file: a.json, rows: data.items }",
            "{\"meta\": [10], \"data\": {\"items\": [{\"id\": 1.0E10}]}}",
            "a.xml",
            "<?xml version='1.0' encoding='UTF-8'?><all xmlns:ns='urn'><row id='10'><ns:name>Ann"
                + " &amp; Bo</ns:name><!-- note --><of><at><![CDATA[xy]]></at></of></row></all>",
            "{ file: a.txt, skip: 1, positions: bytes, fields: { id: 1-3, name: 4-9, kind: 12 } }",
            "HEAD\n001Győr    DE\n002Pécs\n");
    new TreeMap<>(samples)
        .forEach((settings, sample) -> {
          SourceTable table =
              new ProjectReader(Map.of(), (_, _) -> {})
                  .read(folder, FormatTest.model("folder: data", settings))
                  .tables()
                  .getFirst();
          assertThat(
                  fuzz(
                      List.of(sample),
                      500,
                      LoadFailure.class,
                      text ->
                          new Conversion(table, Appetite.EVERYTHING, "a")
                              .run(
                                  Files.write(folder.resolve("from"), text.getBytes(UTF_8)),
                                  folder.resolve("to"))))
              .isPositive();
        });
  }

  @Test
  void smallLanguages() {
    assertThat(
            fuzz(
                List.of("30 02 * * MON-FRI", "0 */15 10-17 LW JAN,FEB ? 2030", "10 20 * * 5#2"),
                2000,
                IllegalArgumentException.class,
                text -> new Cron(text, ZoneOffset.UTC).next(Instant.EPOCH)))
        .isPositive();
    assertThat(fuzz(List.of("decimal(12,2)"), 500, LoadFailure.class, ColumnType::parse))
        .isPositive();
    assertThat(
            fuzz(
                List.of("in/**/sales_??*.csv"),
                1000,
                LoadFailure.class,
                text -> FilePattern.of(text).matches("in/2024/sales_01.csv")))
        .isPositive();
    assertThat(
            fuzz(
                List.of(
                    "select \"a b\".c, 'it''s', $$x$$ /* note */ from (select * from \"etl\".\"t\""
                        + " join \"#work_1\") q -- end\n"
                        + "where f(x) > 1.5e3"),
                3000,
                LoadFailure.class,
                text -> {
                  new SqlWords(text).columns();
                  new SqlWords(text).qualified();
                  new Outline(text).whole().stored();
                }))
        .isPositive();
  }
}
