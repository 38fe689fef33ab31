package io.starwright.ops;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a release has stored must open, whole, in every later one. */
class StoredFormatsTest {

  private static final Path FORMATS = Path.of("src/test/resources/formats");

  @TempDir Path folder;

  /**
   * Each backup has two published loads, a row that waits for a member that is accepted as missing,
   * and a third load that waits for an operator, with a comment.
   */
  @ParameterizedTest
  @ValueSource(strings = "1")
  void carriesOnWithASavedProject(String format) throws IOException {
    Sandbox project =
        new Sandbox(folder)
            .model(Files.readString(FORMATS.resolve(format).resolve("starwright.yaml")));
    project.expect(
        0, "restore", FORMATS.resolve(format).resolve("backup.zip").toAbsolutePath().toString());
    String sales = "select id, city from fact_sales join dim_customer using (customer_key)";

    assertThat(project.expect(0, "tasks")).contains("asked the shop");
    assertThat(project.query("select natural_key, status from etl.missing_members"))
        .containsExactly("C2,accepted");
    project.expect(0, "tasks", "approve", "3");
    assertThat(project.query(sales)).containsExactly("1,Gyor", "2,Eger", "4,Eger");
    project.file("data/customers.csv", "code,city\nC2,Pecs\n").run("2024-04-01");
    assertThat(project.query(sales)).containsExactly("1,Gyor", "2,Eger", "3,Pecs", "4,Eger");
    Stream.of(4, 3, 2)
        .forEach(load -> assertThat(project.expect(0, "undo")).contains("Load " + load));
    assertThat(project.query(sales)).containsExactly("1,Gyor");
    assertThat(project.query("select * from agg_towns")).containsExactly("Gyor,10");
  }

  @Test
  void refusesWhatANewerReleaseHasStored() {
    Sandbox project = Sandbox.retail(folder, "");
    project.run("2024-01-01");
    project.sql("insert into etl.format values (99)");
    Stream.of("run", "plan", "undo")
        .forEach(command ->
            assertThat(project.expect(1, command))
                .contains("stored format 99", "Upgrade Starwright"));
    project.sql("delete from etl.format where version = 99");
    assertThat(project.file(".starwright/format", "99\n").expect(1, "run"))
        .contains("stored format 99", "Upgrade Starwright");
  }
}
