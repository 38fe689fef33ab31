package io.starwright.ops;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An operator's morning, in a real browser. */
class ConsoleTest {
  private static final String SALES =
      "id,sold_at,customer,amount\n1,2024-01-01 09:00:00,C100,10.00\n";

  @TempDir Path folder;
  private Sandbox project;
  private Server server;
  private Browser browser;

  @BeforeEach
  void start() throws IOException {
    project =
        new Sandbox(folder)
            .model(
                Sandbox.RETAIL
                    + "    screens: [{ name: small, check: amount < 100, action: ask }]\n")
            .file("data/customers.csv", "code,name,city\nC100,Ada,Gyor\nD205,Bea,Pecs\n");
    server = new Server(project);
    browser = new Browser();
  }

  @AfterEach
  void stop() {
    try (Server stopped = server;
        Browser closed = browser) {
      assertThat(closed.errors()).as(stopped.address).isEmpty();
    }
  }

  private void signIn(String role) {
    browser
        .open(server.invite("anna", role))
        .type("[name=password]", Server.PASSWORD)
        .click("Open the console")
        .sees("Freshness");
  }

  @Test
  void takesAMissingMemberFromTheMailsLinkToReKeyedFacts() {
    browser
        .open(server.awaitOutput("(http\\S+/welcome/\\w+)"))
        .type("[name=name]", "anna")
        .type("[name=password]", Server.PASSWORD)
        .click("Open the console")
        .sees("No data has been loaded yet")
        .click("anna")
        .click("Sign out")
        .sees("Password");
    project
        .file(
            "data/sales.csv",
            SALES
                + "2,2024-01-01 10:00:00,C1OO,20.00\n"
                + "3,2024-01-01 11:00:00,<img src=x onerror=alert(1)>,5\n")
        .run("2024-01-02");
    Matcher link = Pattern.compile("http\\S+/missing/customer").matcher(project.newMail().get(0));
    assertThat(link.find()).isTrue();

    browser
        .open(link.group())
        .type("[name=name]", "anna")
        .type("[name=password]", Server.PASSWORD)
        .click("Sign in")
        .sees("2 keys in 2 fact rows, worth 25.00")
        .sees("<img src=x onerror=alert(1)>")
        .click("Claim")
        .sees("Assigned to anna")
        .click("C1OO")
        .click("C100")
        .type("#map [name=reason]", "two letters O")
        .click("Map to this member")
        .sees("1 fact re-keyed");

    assertThat(
            project.query(
                "select id, name from fact_sales join dim_customer using (customer_key) where not"
                    + " is_inferred"))
        .containsExactly("1,Ada", "2,Ada");
    assertThat(project.query("select decided_by, reason from etl.decisions"))
        .containsExactly("anna,two letters O");

    browser.find("[data-all]").click();
    browser.find("option[value=accept]").click();
    browser
        .click("Decide")
        .sees("None needs a person now")
        .click("Home")
        .sees("Nothing needs a person")
        .click("Members")
        .click("C100")
        .sees("2 rows of sales")
        .sees("C1OO in dim_customer means C100")
        .click("Withdraw…")
        .click("Withdraw decision 1")
        .sees("Decision 1 is withdrawn")
        .sees("1 row of sales");
  }

  @Test
  void plansStartsApprovesAndUndoesALoad() {
    project.file("data/sales.csv", SALES + "2,2024-01-01 10:00:00,D205,900.00\n");
    signIn("operator");

    browser
        .click("Start a load")
        .click("Plan")
        .sees("An operator would be asked about this")
        .sees("screen small on fact_sales")
        .click("Start a load")
        .type("[name=as_of]", "yesterday")
        .click("Start the load")
        .sees("'yesterday' is not a time")
        .type("[name=as_of]", "2024-01-02")
        .click("Start the load")
        .sees("Load 1 waits for an operator")
        .sees("sales.csv line 3");
    assertThat(browser.find("#diagram g.is-waiting").getDomAttribute("data-bpmn-id"))
        .isEqualTo("approve_rows");
    assertThat(project.query("select status from etl.loads")).containsExactly("waiting");

    browser
        .type("[name=text]", "a catering order")
        .click("Comment")
        .sees("a catering order")
        .click("Approve and go on")
        .sees("Load 1 is published");
    browser.find("#diagram .is-done[data-bpmn-id=publish]");
    assertThat(project.query("select sum(amount) from fact_sales")).containsExactly("910.00");

    browser
        .click("Show the SQL")
        .sees("-- step: publish")
        .click("Load 1")
        .click("Undo…")
        .click("Undo load 1")
        .sees("Load 1 is undone");
    assertThat(project.query("select count(*) from fact_sales")).containsExactly("0");
  }

  @Test
  void leadsFromAFailedStepToItsCauseAndARetry() throws IOException {
    project.file("data/sales.csv", SALES.replace("amount", "total")).expect(1, "run");
    signIn("operator");

    browser
        .sees("Load 1 failed")
        .click("Open load 1")
        .sees("Load 1 failed at Extract")
        .sees("sales.csv has no column 'amount'");
    project.model(
        Files.readString(folder.resolve("starwright.yaml"))
            .replace(
                "amount: \"decimal(12,2)\"", "amount: { type: \"decimal(12,2)\", from: total }"));
    browser.find("#diagram .is-failed[data-bpmn-id=extract] > rect").click();
    browser.click("Retry load 1").sees("Load 1 is published").sees("attempt 2");
  }

  @Test
  void replaysACorrectedRow() {
    project.file("data/sales.csv", SALES + "2,2024-01-01 10:00:00,D205,twenty\n").run("2024-01-02");
    signIn("operator");

    browser
        .click("Review the quarantine of fact_sales")
        .sees("'twenty' is not a decimal")
        .click("sales.csv line 3")
        .type("[name='values.amount']", "2O")
        .click("Replay with these values")
        .sees("Nothing was decided");
    assertThat(browser.find("[name='values.amount']").getDomProperty("value")).isEqualTo("2O");
    browser
        .type("[name='values.amount']", "20")
        .click("Replay with these values")
        .sees("fact_sales: 1 added")
        .sees("The quarantine is empty");

    assertThat(
            project.query(
                "select id, name, amount from fact_sales join dim_customer using (customer_key)"))
        .containsExactly("1,Ada,10.00", "2,Bea,20.00");
  }

  @Test
  void leadsFromQualityOverTimeToTheRows() {
    project.model(
        Sandbox.RETAIL
            + "    screens: [{ column: amount, max: 15 }, { column: sold_at, required: true }]\n");
    project.file("data/sales.csv", SALES + "2,2024-01-01 10:00:00,<b>D</b>,20\n").run("2024-01-02");
    project
        .file(
            "data/sales.csv",
            SALES + "3,,D205,30\n4,2024-01-01 10:00:00,D205,1\n5,2024-01-01 10:00:00,D205,1\n")
        .run("2024-01-03");
    signIn("viewer");

    browser.click("Quality").sees("Load 2 read 4 rows: 1 tagged, 0 quarantined").sees("50%");
    assertThat(browser.find(".bars a").getDomAttribute("title"))
        .contains("1 tagged and 0 quarantined of 2");
    browser
        .click("amount_range")
        .sees("<b>D</b>")
        .sees("1 to 2 of 2")
        .click("all screens")
        .sees("1 to 3 of 3");
    assertThat(server.text("/api/quality/fact_sales?load=2&search=d205"))
        .contains("\"total\" : 2", "sold_at_required");
    assertThat(server.text("/api/quality")).contains("\"rule\" : \"amount is at most 15\"");
  }

  @Test
  void loadsTheVariantThatAnOperatorChooses() {
    project
        .file("data/customers.csv", "code,name,city\nC100,Ada,Gyor\nC100,Ada,Eger\n")
        .file("data/sales.csv", SALES)
        .run("2024-01-02");
    signIn("operator");

    browser
        .click("Review the quarantine of dim_customer")
        .click("customers.csv line 2")
        .sees("differs");
    browser.click("Load line 3").sees("The quarantine is empty");

    assertThat(project.query("select city from dim_customer where code = 'C100'"))
        .containsExactly("Eger");
  }

  @Test
  void joinsADoubtfulPairAndShowsWhereTheValuesComeFrom() {
    project
        .model(
            Sandbox.RETAIL.replace(
                "key: [code]",
                "key: [code]\n    match: [{ fuzzy: [name], threshold: 0.999, review: 0.5 }]"))
        .file(
            "data/customers.csv",
            "code,name,city\nC100,Ada <i>Lovelace,\nD205,Ada <i>Lovelase,Pecs\n")
        .file("data/sales.csv", SALES)
        .run("2024-01-02");
    signIn("operator");

    browser
        .click("Decide the doubtful matches of customer")
        .sees("Ada <i>Lovelase")
        .click("Same")
        .sees("No pair is in doubt");
    browser
        .open(server.address + "/members/customer/member?key=D205")
        .sees("Where its values come from")
        .sees("operator");

    assertThat(
            project.query(
                "select code, city from fact_sales join dim_customer using (customer_key)"))
        .containsExactly("C100,Pecs");
  }

  @Test
  void answersAQueryAsText() {
    project.file("data/sales.csv", SALES + "2,2024-01-01 10:00:00,<b>C9,20.00\n").run("2024-01-02");
    signIn("viewer");
    browser
        .click("Query")
        .type(
            "[name=sql]",
            "select code, sum(amount) from fact_sales join dim_customer using (customer_key) group"
                + " by 1")
        .click("Run")
        .sees("<b>C9")
        .sees("20.00")
        .sees("Answered from the facts: fact_sales has no aggregate.")
        .type("[name=sql]", "select * from read_text('starwright.yaml')")
        .click("Run")
        .sees("It cannot use read_text.");
  }

  @Test
  void takesDecisionsFromASpreadsheet() {
    project.file("data/sales.csv", SALES + "2,2024-01-01 10:00:00,E1,20\n").run("2024-01-02");
    signIn("operator");
    project.file(
        "keys.csv",
        server
            .text("/api/missing/customer/csv")
            .replaceFirst("(,k\\w{16}),,,,,,", "$1,fill,,,by post,Éva,Győr"));

    browser
        .click("Settle the missing members")
        .find("[type=file]")
        .sendKeys(folder.resolve("keys.csv").toString());
    browser.click("Upload").sees("Decision 1 is recorded");

    assertThat(project.query("select name, city from dim_customer where code = 'E1'"))
        .containsExactly("Éva,Győr");
  }

  @Test
  void aViewerSeesEverythingAndCanChangeNothing() {
    project
        .file(
            "data/sales.csv",
            SALES
                + "2,2024-01-01 10:00:00,E1,20\n"
                + "3,2024-01-01 10:00:00,E2,x\n"
                + "4,2024-01-01 10:00:00,E3,1\n")
        .run("2024-01-02");
    project.expect(0, "missing", "customer", "accept", "E3");
    project.file("data/sales.csv", SALES + "5,2024-01-02 10:00:00,E1,500\n").expect(3, "run");
    Map<String, List<String>> before = project.snapshot();
    signIn("viewer");

    String key = "/missing/customer/keys/" + server.each("/missing/customer", "ref").get(0);
    Map.of(
            "/",
            "Load 2 waits",
            "/loads/1",
            "is published",
            "/loads/2",
            "sales.csv line 3",
            "/tasks",
            "Approve or abort",
            "/missing/customer",
            "E1",
            key,
            "First found in",
            "/quarantine/fact_sales",
            "'x' is not",
            "/quarantine/fact_sales/1-2-4",
            "set it aside",
            "/decisions",
            "E3",
            "/members/customer",
            "Ada")
        .forEach((page, text) ->
            assertThat(browser.open(server.address + page).sees(text).html())
                .as(page)
                .doesNotContain(
                    "<button class=\"primary\"",
                    "/approve",
                    "/undo",
                    "/claim",
                    "/withdraw",
                    "name=\"action\""));
    assertThat(browser.errors()).isEmpty();

    // Hiding the buttons is a courtesy. The server must refuse the forms too, with the viewer's own
    // valid session.
    browser.open(server.address + "/account");
    for (String action : AccessTest.ACTIONS) {
      assertThat(
              browser.post(
                  action,
                  "csrf="
                      + browser.find("[name=csrf]").getDomProperty("value")
                      + "&action=accept&keys=E1&entries=1-2-4"))
          .as(action)
          .contains("403", "anna has the role viewer");
    }
    assertThat(browser.errors()).allMatch(error -> error.contains("403"));
    assertThat(project.snapshot()).isEqualTo(before);
    assertThat(server.each("/loads", "status")).containsExactly("waiting", "published");
  }
}
