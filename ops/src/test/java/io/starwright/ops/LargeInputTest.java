package io.starwright.ops;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Paths that only large input takes: files that are read where they lie, and members with many
 * versions.
 */
@OnEveryWarehouse
class LargeInputTest {

  @TempDir Path folder;

  private static String sales(int from, int to, IntFunction<String> amount) {
    return IntStream.range(from, to)
        .mapToObj(i ->
            i
                + ","
                + LocalDateTime.of(2024, 1, 1, 0, 0, 1).plusMinutes(i)
                + ",C1,"
                + amount.apply(i))
        .collect(joining("\n", "id,sold_at,customer,amount\n", "\n"));
  }

  @Test
  void linesAreRightAcrossLargeAndSmallFiles() {
    Sandbox project =
        Sandbox.retail(folder, "")
            .model(Sandbox.RETAIL.replace("sales: sales.csv", "sales: 's?.csv'"));
    IntFunction<String> amount =
        i -> i % 100_000 == 7 ? "bad" : i == 250_000 ? "\"1,234.00\"" : "1.00";
    project
        .file("data/s1.csv", sales(0, 200_000, amount))
        .file("data/s2.csv", sales(200_000, 200_010, amount))
        .file("data/s3.csv", sales(200_010, 400_000, amount));
    project.expect(0, "run");
    assertThat(project.query("select source, line from etl.quarantine"))
        .containsExactly("s1.csv,100009", "s1.csv,9", "s2.csv,9", "s3.csv,99999");
    assertThat(
            project.query(
                "select file, min(id - _line), max(id - _line), sum(amount) from fact_sales join"
                    + " etl.origins using (_read, _file) group by file"))
        .containsExactly(
            "s1.csv,-2,-2,199998.00",
            "s2.csv,199998,199998,9.00",
            "s3.csv,200008,200008,201222.00");
  }

  @Test
  void factsFindTheirVersionAmongHundreds() {
    Sandbox project =
        Sandbox.retail(folder, "")
            .model(Sandbox.RETAIL.replace("key: [code]", "key: [code]\n    changed_at: at"));
    Function<Integer, String> history =
        step ->
            IntStream.range(0, 300)
                .filter(hour -> hour % step == 0)
                .mapToObj(hour ->
                    "C1,Ada," + hour + "," + LocalDateTime.of(2024, 1, 1, 0, 0).plusHours(hour))
                .collect(joining("\n", "code,name,city,at\n", "\n"));
    project
        .file("data/customers.csv", history.apply(2))
        .file("data/sales.csv", sales(0, 18_000, i -> "1"))
        .expect(0, "run");
    assertThat(
            project.query(
                "select count(*) from fact_sales join dim_customer using (customer_key) where"
                    + " city = ((id - id % 120) / 60)::int::text"))
        .containsExactly("18000");

    String keys = "select customer_key, city from dim_customer where customer_key > 0";
    List<String> keysBefore = project.query(keys);
    assertThat(project.file("data/customers.csv", history.apply(1)).expect(0, "run"))
        .contains("9,000 facts re-keyed");
    assertThat(project.query(keys)).hasSize(300).containsAll(keysBefore);
    assertThat(
            project.query(
                "select count(*) from fact_sales join dim_customer using (customer_key) where"
                    + " city = ((id - id % 60) / 60)::int::text"))
        .containsExactly("18000");
  }
}
