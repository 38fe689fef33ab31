package io.starwright.ops;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.starwright.routes.files.Disk;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.dhatim.fastexcel.Worksheet;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The eight profiles, on files that no model describes. */
class ProfileTest {
  @TempDir Path folder;
  Sandbox place;

  @BeforeEach
  void open() {
    place = new Sandbox(folder);
  }

  /** A file's text: a header, and a row for each number from 1. */
  static String csv(String header, int rows, IntFunction<String> row) {
    return IntStream.rangeClosed(1, rows).mapToObj(row).collect(joining("\n", header + "\n", "\n"));
  }

  static JsonNode profile(Sandbox place, String... arguments) {
    Sandbox.Result result =
        place.call(
            Stream.concat(Stream.of("profile", "--json"), Stream.of(arguments))
                .toArray(String[]::new));
    assertThat(result.status()).as(result.err()).isZero();
    return new JsonMapper().readTree(result.out());
  }

  /** The fields at some pointers of each item of a list, as one text an item. */
  static List<String> each(JsonNode list, String... pointers) {
    return list.valueStream()
        .map(item ->
            Stream.of(pointers)
                .map(pointer -> item.at("/" + pointer).toString().replace("\"", ""))
                .collect(joining(" ")))
        .toList();
  }

  private JsonNode table(String text, String... options) {
    place.file("t.csv", text);
    return profile(
            place, Stream.concat(Stream.of("t.csv"), Stream.of(options)).toArray(String[]::new))
        .at("/tables/0");
  }

  @Test
  void measuresNullsLengthsValuesStatisticsAndPatterns() {
    JsonNode table = table("code,qty\nAB-1,2\nAB-1,4\nCd-22,4\n,10\nÉő-33,\nragged\n");

    assertThat(each(table.get("columns"), "name", "nulls", "null_ratio", "distinct"))
        .containsExactly("code 1 0.2 3", "qty 1 0.2 3");
    assertThat(table.get("ragged_rows").asInt()).isOne();
    JsonNode code = table.at("/columns/0");
    assertThat(each(code.at("/lengths/distribution"), "from", "rows"))
        .containsExactly("4 2", "5 2");
    assertThat(each(code.get("values"), "value", "rows"))
        .containsExactly("AB-1 2", "Cd-22 1", "Éő-33 1");
    assertThat(each(code.get("patterns"), "pattern", "rows")).containsExactly("AA-9 2", "Aa-99 2");
    JsonNode statistics = table.at("/columns/1/statistics");
    assertThat(
            Stream.of("/min", "/max", "/spread/mean", "/spread/median")
                .map(at -> statistics.at(at).asString()))
        .containsExactly("2", "10", "5", "4");
    assertThat(statistics.at("/spread/deviation").asDouble()).isEqualTo(3);
    assertThat(each(statistics.at("/spread/histogram"), "rows"))
        .containsExactly("1", "0", "2", "0", "0", "0", "0", "0", "1");
    assertThat(Disk.list(folder)).containsExactly(folder.resolve("t.csv"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          1 -2 30                            | integer null null       | -2
          3.0 4.0                            | integer null null       | 3.0
          007 12                             | text null null          | 007
          12E3 45                            | text null null          | 12E3
          +36301234567 +36301234568          | text null null          | +36301234567
          12345678901234567890 1             | text null null          | 1
          1.5 2.125                          | decimal(18,3) null point | 1.5
          1.234,50 7,25                      | decimal(18,2) null comma | 7.25
          1.5e-7 2                           | double null null        | 1.5e-7
          1e308 -1e308                       | double null null        | -1e308
          5 NA 6                             | integer null null       | 5
          5 five 6                           | text null null          | 5
          yes No NA                          | boolean null null       | NA
          F F                                | text null null          | F
          2024-02-01 2024-01-31              | date null null          | 2024-01-31
          2024-01-01T10:00:00+02:00          | timestamp null null     | 2024-01-01 08:00:00
          03/04/2024 25/04/2024              | date d/M/yyyy null      | 2024-04-03
          03/04/2024 04/25/2024              | date M/d/yyyy null      | 2024-03-04
          03/04/2024 05/04/2024              | text null null          | 03/04/2024
          25/04/2024 04/25/2024              | text null null          | 04/25/2024
          25/04/24 26/04/24                  | text null null          | 25/04/24
          """)
  void findsTheTypeThatALoadCouldRead(String values, String typing, String min) {
    JsonNode columns = table("v\tw\n" + values.replace(" ", "\tx\n") + "\tx\n").get("columns");

    assertThat(
            each(columns, "typing/type", "typing/format", "typing/decimal", "statistics/min")
                .get(0))
        .isEqualTo(typing + " " + min);
  }

  @Test
  void keepsIdsAndCodesThatLookLikeAmountsAsText() {
    assertThat(
            each(
                table("clause_id,zip,amount\n1.1,1011,1.1\n1.10,1012,1.10\n").get("columns"),
                "typing/type"))
        .containsExactly("text", "text", "decimal(18,2)");
  }

  @Test
  void letsOneColumnSettleAnothersSpelling() {
    JsonNode columns =
        table(
                """
                sold;paid;price;weight
                25.03.2024;01.04.2024;10.50;1.234
                26.03.2024;02.04.2024;9.00;2.500
                """)
            .get("columns");

    assertThat(each(columns, "statistics/min"))
        .containsExactly("2024-03-25", "2024-04-01", "9.00", "1.234");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Sales, March\n\nid;name;price\n1;a;1,5\n2;b;2,5\n3;c;3,5\n",
        "Exported by,Anna,\nid,name,price\n1,a,1.5\n2,b,2.5\n3,c,3.5\n",
        ",id,name,price\n0,1,a,1.5\n1,2,b,2.5\n2,3,c,3.5\n"
      })
  void findsTheHeaderWithNoModelToNameIt(String text) {
    assertThat(each(table(text).get("columns"), "name", "statistics/max"))
        .containsExactly("id 3", "name c", "price 3.5");
  }

  @Test
  void findsCompositeKeysAndTakesNoneOnTheWordOfASample() {
    // One repeat among more rows than the search holds in memory.
    JsonNode table =
        table(
            csv("shop,till,day", 90_000, i -> "s" + i % 300 + ",t" + i / 300 + ",d" + i % 7)
                + "s1,t1,d9\n");

    assertThat(each(table.get("keys"), "columns")).containsExactly("[shop,till,day]");
  }

  @Test
  void saysHowManyRowsBreakAKey() {
    JsonNode table = table(csv("id,kind", 100, i -> (i == 50 ? 49 : i) + ",a"));

    assertThat(each(table.get("keys"), "columns", "breaking_rows")).containsExactly("[id] 1");
  }

  @Test
  void findsHierarchiesAndTheRowsThatBreakThem() {
    IntFunction<String> row =
        i ->
            "c"
                + i % 12
                + ",s"
                + (i == 30_000 ? 5 : i % 12 / 2)
                + ",k"
                + (i == 30_000 ? 0 : i % 12 / 6)
                + ","
                + i % 7;
    // The first is read where it lies and the second is decoded, and both keep their lines.
    place
        .file("visits/a.csv", csv("city,state,country,noise", 40_000, row))
        .file("visits/b.csv", "city,state,country,noise\n\nc2,s1,k0,1\nc2,s0,k0,1\n");

    JsonNode table = profile(place, ".").at("/tables/0");

    assertThat(table.get("hierarchies")).hasToString("[[\"city\",\"state\",\"country\"]]");
    assertThat(each(table.get("dependencies"), "determinant", "dependent", "breaking_rows"))
        .containsExactly("city state 2", "city country 0", "state country 1");
    assertThat(
            each(
                table.at("/dependencies/0/breaks"),
                "file",
                "line",
                "determinant",
                "found",
                "usual"))
        .containsExactly("visits/a.csv 30001 c0 s5 s0", "visits/b.csv 4 c2 s0 s1");
  }

  @Test
  void findsForeignKeysWithTheirOrphansAndNoneInSmallNumbers() {
    place
        .file("data/customers.csv", csv("id,name", 20, i -> i + ",n" + i))
        .file("data/ports.csv", csv("code,name", 9, i -> "P" + i + ",port" + i))
        .file(
            "data/tariffs.csv", csv("zone,band,fee", 12, i -> "z" + i % 3 + ",b" + i % 4 + ",1.50"))
        .file(
            "data/sales.csv",
            csv(
                "sale_no,customer_id,qty,bound_for,zone,band",
                100,
                i ->
                    i
                        + ","
                        + (i > 97 ? 77 : i % 20 + 1)
                        + ","
                        + (i % 5 + 1)
                        + ",P"
                        + (i % 4 + 1)
                        + ",z"
                        + i % 3
                        + ",b"
                        + (i == 3 ? 9 : i % 4)));

    assertThat(
            each(
                profile(place, "data").get("inclusions"),
                "columns",
                "parent_table",
                "orphan_rows",
                "orphans"))
        .containsExactlyInAnyOrder(
            "[customer_id] files.customers 3 [{value:77,rows:3}]",
            "[bound_for] files.ports 0 []",
            "[zone,band] files.tariffs 1 [{value:z0, b9,rows:1}]");
    assertThat(place.expect(0, "profile", "data"))
        .contains(
            "customer_id -> files.customers (id): 1 orphan among 21 values, in 3 rows (3.0%)",
            "77 (3)");
  }

  @Test
  void samplesTheWholeTableSaysSoAndInventsNoOrphans() {
    place
        .file("data/customers.csv", csv("id,name", 5_000, i -> i + ",n" + i))
        .file(
            "data/sales.csv",
            csv(
                "id,customer_id,half",
                20_000,
                i -> i + "," + (i % 5_000 + 1) + "," + (i <= 10_000 ? "early" : "late")));

    JsonNode profile = profile(place, "data", "--sample", "1000");

    assertThat(each(profile.get("tables"), "sampled", "profiled_rows", "rows"))
        .containsExactly("true 1000 5000", "true 1000 20000");
    assertThat(profile.at("/tables/1/columns/2/values/0/rows").asInt()).isBetween(500, 570);
    assertThat(each(profile.at("/tables/1/keys"), "columns"))
        .contains("[id]")
        .doesNotContain("[customer_id]");
    assertThat(each(profile.get("inclusions"), "columns", "rows", "orphan_rows"))
        .containsExactly("[customer_id] 1000 0");
    assertThat(place.expect(0, "profile", "data", "--sample", "1000", "--html", "p.html"))
        .contains("Sample: ", "1,000 rows (5.0%)");
    assertThat(Disk.text(folder.resolve("p.html")))
        .contains("drawn at random from the whole table");
  }

  @Test
  void keepsUsersTextAsTextOnThePageAndTheTerminal() {
    place.file(
        "<b>.csv", "\"<script>x</script>\",\"a'\"\"b\"\n\"\"\"><img src=x>\",\u001b[31mred\n");

    assertThat(place.expect(0, "profile", "<b>.csv", "--html", "p.html"))
        .contains("[31mred")
        .doesNotContain("\u001b");
    assertThat(Disk.text(folder.resolve("p.html")))
        .contains("&lt;script&gt;x", "&lt;img src=x&gt;", "Profile of &lt;b&gt;.csv")
        .doesNotContain("<script", "\"><img", "<link", "url(", "@import");
  }

  @Test
  void boundsItsSearchInAWideTable() {
    Random random = new Random(1);
    JsonNode table =
        table(
            csv(
                IntStream.range(0, 200).mapToObj(i -> "c" + i).collect(joining(",")),
                300,
                row -> {
                  int group = random.nextInt(30);
                  return IntStream.range(0, 200)
                      .mapToObj(i -> "v" + (group + i) % 30)
                      .collect(joining(","));
                }));

    assertThat(table.get("columns")).hasSize(200);
    assertThat(table.get("dependencies")).hasSize(40 * 199);
    assertThat(table.get("notes").toString()).contains("stopped at its bound");
  }

  @Test
  void readsEveryFormatOfAFolder() throws IOException {
    place
        .file("data/a.jsonl", "{\"id\": 1, \"at\": {\"city\": \"Győr\"}}\n")
        .file("data/b.xml", "<all><row id='1'><kg>1.5</kg></row></all>")
        .file("data/README.txt", "These are no rows.")
        .file("data/empty.csv", "id,name\n");
    new Sandbox(folder)
        .sql(
            "copy (select 1 as id, date '2024-01-02' as day) to '"
                + folder.resolve("data/c.parquet")
                + "'");
    try (OutputStream out =
        new GZIPOutputStream(Files.newOutputStream(folder.resolve("data/d.csv.gz")))) {
      out.write("id;ok\n1;true\n".getBytes(UTF_8));
    }
    try (OutputStream out = Files.newOutputStream(folder.resolve("data/e.xlsx"));
        org.dhatim.fastexcel.Workbook book =
            new org.dhatim.fastexcel.Workbook(out, "Test", "1.0")) {
      for (String name : List.of("North", "South")) {
        Worksheet sheet = book.newWorksheet(name);
        sheet.value(0, 0, "id");
        sheet.value(0, 1, name);
        sheet.value(1, 0, 1);
        sheet.value(1, 1, 2.25);
      }
    }

    assertThat(
            each(
                profile(place, "data").get("tables"),
                "name",
                "rows",
                "columns/1/name",
                "columns/1/typing/type"))
        .containsExactly(
            "files.a 1 at.city text",
            "files.b 1 kg decimal(18,2)",
            "files.c 1 day date",
            "files.d 1 ok boolean",
            "files.north 1 North decimal(18,2)",
            "files.south 1 South decimal(18,2)",
            "files.empty 0 name text");
  }

  @Test
  void profilesWhatItCanAndSaysWhatItCannot() {
    place
        .file("data/good.csv", "id\n1\n")
        .file("data/old.csv", "id,city\n1,Köln\n".getBytes(Charset.forName("windows-1252")));

    assertThat(place.expect(1, "profile", "data"))
        .contains("== files.good", "files.old was not profiled", "--set encoding=");
    assertThat(place.expect(0, "profile", "data", "--set", "encoding=windows-1252"))
        .contains("Köln");
    assertThat(place.expect(2, "profile", "data", "--set", "encoding=latin-99"))
        .contains("unknown encoding")
        .doesNotContain("starwright.yaml");
    assertThat(place.expect(2, "profile", "data", "--set", "colour=red")).contains("--set takes");
    assertThat(place.expect(2, "profile", "data", "--table", "new"))
        .contains("There are: good, old");
    assertThat(place.expect(2, "profile", "data", "--sample", "0")).contains("from 1 up");
    assertThat(place.expect(2, "profile", "nowhere")).contains("There is no file or folder");
    assertThat(place.expect(2, "profile")).contains("There is no project here");
  }
}
