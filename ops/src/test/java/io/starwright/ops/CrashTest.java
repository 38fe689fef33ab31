package io.starwright.ops;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.starwright.routes.files.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Kills the real process at points spread over a load. {@code -Dkills=120} gives the full test; the
 * default is a quick one.
 */
@OnEveryWarehouse
class CrashTest {

  private static final int KILLS = Integer.getInteger("kills", 4);

  /** Load ids differ after a crash, so they are left out. */
  private static final List<String> STATE =
      List.of(
          "select count(*), md5(string_agg(concat_ws(' ', code, name, city, valid_from, valid_to,"
              + " is_inferred, customer_key), '' order by customer_key)) from dim_customer",
          "select count(*), md5(string_agg(concat_ws(' ', id, amount, customer_key), '' order by"
              + " id)) from fact_sales",
          "select * from agg_towns",
          "select source, line, status from etl.quarantine",
          "select natural_key, row_count, status from etl.missing_members",
          "select name, checksum from etl.files",
          "select count(*) from etl.loads where status = 'published'");

  @TempDir Path folder;

  private static void deliver(Sandbox project, int day) {
    project.file(
        "data/customers.csv",
        IntStream.range(0, 20_000 + day * 10)
            .mapToObj(i -> "C" + i + ",Name" + i + ",Town" + (i % 7 == 0 ? day : i % 5))
            .collect(joining("\n", "code,name,city\n", "\n")));
    project.file(
        "data/sales.csv",
        IntStream.range(day * 100_000, day * 100_000 + 150_000)
            .mapToObj(i ->
                i
                    + ",2024-01-0"
                    + (1 + i % 4)
                    + " 10:00:00,C"
                    + i % 20_030
                    + ","
                    + (i % 50_000 == 0 ? "bad" : i % 100 + day))
            .collect(joining("\n", "id,sold_at,customer,amount\n", "\n")));
  }

  private static List<List<String>> state(Sandbox project) {
    return STATE.stream().map(project::query).toList();
  }

  private Sandbox copyOf(Sandbox original, String name) throws IOException {
    Path copy = folder.resolve(name);
    Disk.delete(copy);
    PathUtils.copyDirectory(
        original.folder, Files.createDirectories(copy), StandardCopyOption.COPY_ATTRIBUTES);
    original.warehouse.copy(original.folder, copy);
    return new Sandbox(copy);
  }

  @ParameterizedTest(name = "load {0}")
  @ValueSource(ints = {1, 2})
  @Timeout(value = 30, unit = TimeUnit.MINUTES)
  void readersSeeTheOldStateOrTheNewAndTheNextRunRecovers(int load) throws Exception {
    Sandbox start =
        Sandbox.retail(
            folder.resolve("start"),
            "aggregates: { towns: { fact: sales, by: [customer.city], measures: { amount:"
                + " sum(amount) } } }");
    if (load == 2) {
      deliver(start, 1);
      start.run("2024-01-01");
    }
    deliver(start, load);
    String[] run = {"run", "--as-of", "2024-01-03"};
    Launcher.finish(Launcher.start(start, "check"), 0);
    Sandbox undisturbed = copyOf(start, "undisturbed");
    long began = System.nanoTime();
    Launcher.finish(Launcher.start(undisturbed, run), 0);
    long duration = System.nanoTime() - began;
    List<List<String>> after = state(undisturbed);
    List<List<String>> before = load == 2 ? state(start) : null;

    int points = load == 1 ? KILLS / 4 : KILLS - KILLS / 4;
    int[] outcomes = new int[2];
    // Runs vary in length, so the kills go on past the planned ones until a run ends by itself.
    for (int point = 1; ; ) {
      Sandbox project = copyOf(start, "killed");
      Process process = Launcher.start(project, run);
      if (process.waitFor(duration * point / (points + 1), TimeUnit.NANOSECONDS)) {
        // This run was quicker than the one that was timed, so it was not killed.
        assertThat(process.exitValue()).isZero();
        if (point > points) {
          break;
        }
        duration = duration * 97 / 100;
        continue;
      }
      process.destroyForcibly().waitFor();
      if (project.warehouse == TestWarehouse.POSTGRESQL) {
        // A commit that has reached the server goes on.
        Server.soon()
            .until(() ->
                project.query("select 1 from pg_locks where locktype = 'advisory'").isEmpty());
      }
      point++;

      boolean published =
          project
              .call("query", "select 'load ' || count(*) from etl.loads where status = 'published'")
              .out()
              .contains("load " + load);
      outcomes[published ? 1 : 0]++;
      if (published || before != null) {
        assertThat(state(project)).isEqualTo(published ? after : before);
      } else {
        assertThat(
                project.query(
                    "select table_name from information_schema.tables where table_schema in"
                        + " ('main', 'public')"))
            .isEmpty();
      }
      project.expect(0, run);
      assertThat(state(project).subList(0, STATE.size() - 1))
          .isEqualTo(after.subList(0, STATE.size() - 1));
      assertThat(
              project.query(
                  "select count(*) from etl.loads where status = 'running' or not notified"))
          .containsExactly("0");
      assertThat(project.newMail())
          .filteredOn(message -> message.contains("in quarantine"))
          .hasSizeGreaterThanOrEqualTo(load);
    }
    System.out.printf(
        Locale.ROOT,
        "Load %d: %d kills before the commit, %d after it.%n",
        load,
        outcomes[0],
        outcomes[1]);
    assertThat(outcomes[0]).isPositive();
  }
}
