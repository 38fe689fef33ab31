package io.starwright.ops;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.json.JsonMapper;

/** Columns that are looked up in reference databases and web services. */
class LookupTest {
  private static final String MODEL =
      """
      name: post
      timezone: Europe/Budapest
      sources:
        shop: { folder: data, settle: 0s, tables: { customers: "customers*.csv" } }
        geo: { url: "${URL}", user: etl, password: "${PASSWORD}", retries: 0, tables: { postcodes: "${TABLE}" } }
      lookups:
        postcodes: { from: geo.postcodes, key: [country, zip], batch: 2 }
      dimensions:
        customer:
          from: shop.customers
          key: [code]
          columns:
            code: text
            label: { type: text, sql: "coalesce(town, 'nowhere') || '!'" }
            town: { type: text, lookup: postcodes, by: [land, zip], scd: 2 }
            tax: { type: "decimal(6,3)", lookup: postcodes, by: [land, zip], from: tax_rate }
            land: { type: text, sql: trim(country) }
            country: text
            zip: integer
      """;
  private static final String CUSTOMERS =
      "code,country,zip\nA,HU,9021\nB,HU,9021\nC,HU,7621\nD,O'Z/?,1\nE,HU,\n";
  private static final String TOWNS =
      "select code, label, tax from dim_customer where customer_key > 0 and is_current";
  private static final String[] ENRICHED = {
    "A,Győr!,1.234", "B,Győr!,1.234", "C,Pécs!,", "D,nowhere!,", "E,nowhere!,"
  };

  private final JsonMapper json = new JsonMapper();
  private final List<String> requests = new CopyOnWriteArrayList<>();
  private final Map<Integer, String> known =
      new ConcurrentHashMap<>(
          Map.of(9021, "\"town\": \"Győr\", \"tax_rate\": 1.234", 7621, "\"town\": \"Pécs\""));
  private volatile int status = 200;
  private HttpServer service;
  private Sandbox project;

  @BeforeEach
  void start(@TempDir Path folder) throws IOException {
    service = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    service.createContext("/", this::serve);
    service.start();
    project = new Sandbox(folder).model(MODEL).file("data/customers.csv", CUSTOMERS);
    // A port can come round again, and the cache outlives a test.
    String url = "http://127.0.0.1:" + service.getAddress().getPort() + "/" + UUID.randomUUID();
    project.environment.putAll(
        Map.of("URL", url, "PASSWORD", ThrowawayDatabase.PASSWORD, "TABLE", "batch.json"));
  }

  @AfterEach
  void stop() {
    service.stop(0);
  }

  private void serve(HttpExchange exchange) throws IOException {
    try (exchange) {
      String request = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
      String path = exchange.getRequestURI().getRawPath().replaceFirst("/[^/]*/", "");
      requests.add(request.isEmpty() ? path : request);
      String answer =
          request.isEmpty()
              ? Optional.ofNullable(known.get(Integer.valueOf(path.replaceAll(".*/|\\.json", ""))))
                  .map(values -> "{" + values + "}")
                  .orElse("")
              : json.readTree(request)
                  .valueStream()
                  .filter(key -> known.containsKey(key.get("zip").asInt()))
                  .map(key ->
                      key.toString().replace("}", ", " + known.get(key.get("zip").asInt()) + "}"))
                  .collect(joining(",", "[", "]"));
      boolean isSignedIn =
          ("Basic "
                  + Base64.getEncoder()
                      .encodeToString(("etl:" + ThrowawayDatabase.PASSWORD).getBytes(UTF_8)))
              .equals(exchange.getRequestHeaders().getFirst("Authorization"));
      exchange.sendResponseHeaders(!isSignedIn ? 401 : answer.isEmpty() ? 404 : status, 0);
      exchange.getResponseBody().write(answer.getBytes(UTF_8));
    }
  }

  @ParameterizedTest
  @EnumSource(ThrowawayDatabase.Kind.class)
  void asksADatabaseForWhatTheCacheLacks(ThrowawayDatabase.Kind kind)
      throws IOException, InterruptedException {
    try (ThrowawayDatabase database = new ThrowawayDatabase(kind)) {
      String url = database.create();
      project.environment.putAll(Map.of("URL", url, "TABLE", "postcodes"));
      ThrowawayDatabase.execute(
          url,
          "create table postcodes (country varchar(9), zip integer, town varchar(20), tax_rate"
              + " decimal(6,3))",
          "insert into postcodes values ('HU', 9021, 'Győr', 1.234), ('HU', 7621, 'Pécs', null),"
              + " ('AT', 9021, 'Klagenfurt', 0)");

      assertThat(project.run("2024-01-01"))
          .contains("had 0 of 3 distinct keys in the cache (0%), and does not know 1");
      assertThat(project.query(TOWNS)).containsExactly(ENRICHED);

      ThrowawayDatabase.execute(
          url,
          "update postcodes set town = 'Raab' where zip = 9021",
          "insert into postcodes values ('O''Z/?', 1, 'Emerald', 0)");
      project.file("data/customers.csv", CUSTOMERS + "F,HU,9021\n");
      assertThat(project.run("2024-01-02")).contains("had 2 of 3 distinct keys in the cache (66%)");
      assertThat(project.query(TOWNS)).contains("D,Emerald!,0.000", "F,Győr!,1.234");

      project
          .model(MODEL.replace("batch: 2", "expires: 0s"))
          .file("data/customers.csv", CUSTOMERS)
          .run("2024-01-03");
      assertThat(project.query("select town from dim_customer where code = 'A'"))
          .containsExactly("Győr", "Raab");

      ThrowawayDatabase.execute(
          url, "insert into postcodes values ('HU', 7621, 'Fünfkirchen', null)");
      assertThat(project.file("data/customers.csv", CUSTOMERS + "G,,\n").expect(1, "run"))
          .contains("has several answers for HU, 7621");
      assertThat(project.model(MODEL.replace("from: tax_rate", "from: vat")).expect(1, "run"))
          .contains("postcodes has no column 'vat'", "tax_rate");
    }
  }

  @ParameterizedTest
  @EnumSource(ThrowawayDatabase.Kind.class)
  void aFuzzyLookupReadsADatabasesListOnce(ThrowawayDatabase.Kind kind)
      throws IOException, InterruptedException {
    try (ThrowawayDatabase database = new ThrowawayDatabase(kind)) {
      String url = database.create();
      project.environment.putAll(Map.of("URL", url, "TABLE", "postcodes"));
      ThrowawayDatabase.execute(
          url,
          "create table postcodes (country varchar(9), zip integer, town varchar(20), tax_rate"
              + " decimal(6,3))",
          "insert into postcodes values ('Hungary', 9021, 'Győr', 1.234), ('Hungary', 7621, 'Pécs',"
              + " null), (null, 9021, 'Klagenfurt', 0)");
      project
          .model(MODEL.replace("batch: 2", "fuzzy: true"))
          .file("data/customers.csv", "code,country,zip\nA,Hungray,9021\nB,Hungary,9022\n");

      assertThat(project.run("2024-01-01")).contains("found a row for 1 of 2 distinct keys");
      ThrowawayDatabase.execute(url, "delete from postcodes");
      project.file("data/customers.csv", "code,country,zip\nC,HUNGARY,7621\n").run("2024-01-02");

      assertThat(project.query(TOWNS)).containsExactly("A,Győr!,1.234", "B,nowhere!,", "C,Pécs!,");
    }
  }

  @Test
  void aFuzzyLookupGetsAServicesWholeList() {
    service.createContext(
        "/list",
        exchange -> {
          try (exchange) {
            exchange.sendResponseHeaders(status, 0);
            exchange
                .getResponseBody()
                .write(
                    "[{\"country\": \"Hungary\", \"zip\": 9021, \"town\": \"Győr\"}]"
                        .getBytes(UTF_8));
          }
        });
    project.environment.put("URL", "http://127.0.0.1:" + service.getAddress().getPort() + "/list");
    project
        .model(MODEL.replace("batch: 2", "fuzzy: true, expires: 0s"))
        .file("data/customers.csv", "code,country,zip\nA,Hungari,9021\n");

    status = 503;
    assertThat(project.expect(1, "run")).contains("the lookup postcodes is down", "status 503");
    status = 200;
    project.run("2024-01-01");

    assertThat(project.query(TOWNS)).containsExactly("A,Győr!,");
    project.environment.put("TABLE", "{country}/{zip}.json");
    assertThat(project.expect(2, "check")).contains("a fuzzy lookup reads its whole list");
  }

  @Test
  void aKeyIsAskedAboutInTheTypeThatItHasThere() throws IOException, InterruptedException {
    try (ThrowawayDatabase database = new ThrowawayDatabase(ThrowawayDatabase.Kind.POSTGRESQL)) {
      String url = database.create();
      UUID country = UUID.randomUUID();
      ThrowawayDatabase.execute(
          url,
          "create table postcodes as select '"
              + country
              + "'::uuid as country, '9021' as zip, 'Győr' as town, 1 as tax_rate");
      project.environment.putAll(Map.of("URL", url, "TABLE", "postcodes"));
      project
          .file("data/customers.csv", "code,country,zip\nA," + country + ",9021\nB,HU,9021\n")
          .run("2024-01-01");

      assertThat(project.query(TOWNS)).containsExactly("A,Győr!,1.000", "B,nowhere!,");
    }
  }

  @Test
  void aForgottenMemberIsNotAskedAbout() {
    project.run("2024-01-01");
    project.expect(0, "forget", "customer", "C");
    requests.clear();
    project.file("data/customers.csv", CUSTOMERS + "F,,\n").run("2024-01-02");

    assertThat(String.join("", requests)).contains("9021").doesNotContain("7621");
  }

  @Test
  void postsDistinctKeysInBatches() {
    project.run("2024-01-01");

    assertThat(project.query(TOWNS)).containsExactly(ENRICHED);
    assertThat(requests)
        .containsExactly(
            "[{\"country\":\"HU\",\"zip\":7621},{\"country\":\"HU\",\"zip\":9021}]",
            "[{\"country\":\"O'Z/?\",\"zip\":1}]");
  }

  @Test
  void putsAKeyIntoTheAddressAsText() {
    project.environment.put("TABLE", "{country}/{zip}.json");
    project.run("2024-01-01");

    assertThat(project.query(TOWNS)).containsExactly(ENRICHED);
    assertThat(requests).containsExactly("HU/7621.json", "HU/9021.json", "O%27Z%2F%3F/1.json");
  }

  @Test
  void aServiceThatIsDownHasTheStatedOutcome() {
    status = 503;
    assertThat(project.expect(1, "run"))
        .contains("the lookup postcodes is down", "status 503", "Nothing was published");

    assertThat(project.model(MODEL.replace("batch: 2", "when_down: empty")).run("2024-01-01"))
        .contains("Keys that got none: 3");
    assertThat(project.query(TOWNS)).hasSize(5).allMatch(row -> row.endsWith("nowhere!,"));

    status = 200;
    project
        .model(MODEL.replace("batch: 2", "expires: 0s, stale_for: 1h, when_down: quarantine"))
        .file("data/customers.csv", "code,country,zip\nA,HU,9021\n")
        .run("2024-01-02");
    status = 503;
    assertThat(
            project
                .file("data/customers.csv", "code,country,zip\nF,HU,9021\nG,HU,7621\n")
                .run("2024-01-03"))
        .contains("Keys that got an expired answer: 1");
    assertThat(project.query("select reason from etl.quarantine"))
        .containsExactly("the lookup postcodes was down");

    String entry = project.query("select entry from etl.quarantine").get(0);
    assertThat(project.call("quarantine", "customer", "replay", entry).status()).isNotZero();
    status = 200;
    // A decision is worked out under the stored model, which is not this one.
    project.model(MODEL).expect(0, "quarantine", "customer", "replay", entry);
    assertThat(project.query(TOWNS)).contains("F,Győr!,1.234", "G,Pécs!,");

    status = 503;
    project
        .model(MODEL.replace("batch: 2", "when_down: quarantine"))
        .file("data/customers.csv", "code,country,zip\nH,HU,1\n");
    known.put(1, "\"town\": \"Tata\"");
    assertThat(project.run("2024-01-04"))
        .as("a load whose every row must wait")
        .contains("Keys that got none: 1");
  }

  @Test
  void anAnswerThatMakesNoSenseIsNeverTakenForNone() {
    project.model(MODEL.replace("batch: 2", "expires: 0s, when_down: empty"));
    status = 403;
    assertThat(project.expect(1, "run")).contains("status 403");

    status = 200;
    known.replaceAll((zip, values) -> "\"place\": \"Győr\"");
    assertThat(project.expect(1, "run"))
        .contains("its answers have no 'town' or 'tax_rate'", "place");
    known.put(9021, "\"town\": \"Győr\", \"zip\": 9022");
    assertThat(project.expect(1, "run")).contains("a key that was not asked about");

    known.put(9021, "\"town\": \"Győr\", \"tax_rate\": \"high\"");
    project.run("2024-01-01");
    assertThat(project.query("select distinct reason from etl.quarantine"))
        .singleElement()
        .asString()
        .contains("tax: 'high' is not a decimal");

    known.put(7621, "\"town\": \"Pécs\"");
    project.expect(
        0,
        "quarantine",
        "customer",
        "correct",
        project.query("select min(entry) from etl.quarantine").get(0),
        "--set",
        "zip=7621");
    assertThat(project.query(TOWNS)).contains("A,Pécs!,");
    assertThat(
            project.file("data/customers.csv", "code,country,zip\nC,HU,7621\n").run("2024-01-02"))
        .contains("No answer has a value for tax_rate");
  }

  @Test
  void enrichesFactsAndAColumnThatIsAddedLaterOpensNoVersion() {
    String facts =
        """
        facts:
          visits:
            from: shop.customers
            key: [code]
            references: { place: { by: [town] } }
            columns: { code: text, country: text, zip: integer, town: { type: text, lookup: postcodes } }
        """;
    project.model(MODEL.replaceAll("(?m)^ +(label|town|tax):.*\n", "")).run("2024-01-01");
    project
        .model(
            MODEL
                + "  place: { from: shop.customers, key: [country], columns: { country: text } }\n"
                + facts)
        .run("2024-01-02");

    assertThat(project.query(TOWNS.replace(" and is_current", ""))).containsExactly(ENRICHED);
    assertThat(project.query("select natural_key, row_count from etl.missing_members"))
        .containsExactly("Győr,2", "Pécs,1");
  }

  @Test
  void checkNamesWhatCannotWork() {
    assertThat(
            project
                .model(MODEL.replace("[land, zip], scd", "[label, zip], scd"))
                .expect(2, "check"))
        .contains("town");
    assertThat(
            project
                .model(MODEL.replace("[land, zip], scd", "[land, post], scd"))
                .expect(2, "check"))
        .contains("'town' cannot be looked up by 'post'");
    assertThat(project.model(MODEL.replace("[land, zip], scd", "[zip], scd")).expect(2, "check"))
        .contains("one for each of: country, zip");
    assertThat(
            project
                .model(MODEL.replace("from: geo.postcodes", "from: shop.customers"))
                .expect(2, "check"))
        .contains("neither a database's table nor a web service");
    assertThat(project.model(MODEL.replace("${TABLE}", "{zip}.json")).expect(2, "check"))
        .contains("name all of {country}, {zip}");
    assertThat(
            project
                .model(MODEL.replace("lookup: postcodes", "lookup: postcode"))
                .expect(2, "check"))
        .contains("did you mean 'postcodes'?");
  }

  @Test
  void aCorrectedRowIsLookedUpAsAnyOther() throws IOException {
    try (ThrowawayDatabase database = new ThrowawayDatabase(ThrowawayDatabase.Kind.POSTGRESQL)) {
      String url = database.create();
      project.environment.putAll(Map.of("URL", url, "TABLE", "postcodes"));
      ThrowawayDatabase.execute(
          url,
          "create extension citext",
          "create table postcodes as select 'hu\u0308'::citext as country, 9021 as zip, 'Győr' as"
              + " town, '(7.25)' as tax_rate");
      project
          .file("data/customers.csv", "code,country,zip\nA,HÜ,9021\nB,HÜ,none\n")
          .run("2024-01-01");
      project.expect(
          0,
          "quarantine",
          "customer",
          "correct",
          project.query("select entry from etl.quarantine").getFirst(),
          "--set",
          "zip=9021");
      assertThat(project.query(TOWNS)).containsExactly("A,Győr!,-7.250", "B,Győr!,-7.250");
    }
  }

  @Test
  void warnsWhenAServiceKnowsNoneOfManyKeys() {
    project.environment.put("TABLE", "{country}/{zip}.json");
    project
        .file(
            "data/customers.csv",
            "code,country,zip\n"
                + IntStream.range(0, 20)
                    .mapToObj(i -> "C" + i + ",HU," + i + "\n")
                    .collect(joining()))
        .run("2024-01-01");
    assertThat(project.newMail()).singleElement().asString().contains("knows none of 20 keys");
  }
}
