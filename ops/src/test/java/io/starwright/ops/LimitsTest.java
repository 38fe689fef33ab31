package io.starwright.ops;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.starwright.routes.files.Disk;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What docs/limits.md promises, in a process with little memory and a time limit. */
class LimitsTest {
  private static final int MEGABYTE = 1 << 20;

  /** More than the process could hold. */
  private static final int HUGE = 150;

  @TempDir Path folder;
  private final List<String> tables = new ArrayList<>();
  private final List<String> refusals = new ArrayList<>();

  private String capped(int status, String command) throws IOException, InterruptedException {
    return Launcher.finish(
        Launcher.start(
            List.of("env", "STARWRIGHT_OPTS=-Xmx192m", "timeout", "120"),
            new Sandbox(folder),
            command),
        status);
  }

  private static void repeat(OutputStream out, String piece, int megabytes) throws IOException {
    byte[] block = piece.repeat(MEGABYTE / piece.length()).getBytes(UTF_8);
    for (int i = 0; i < megabytes; i++) {
      out.write(block);
    }
  }

  private void table(String file, String settings, Disk.Content content, String refusal) {
    Disk.write(folder.resolve(file), content);
    tables.add("t" + tables.size() + ": { file: " + file + settings + " }");
    refusals.add(file + refusal);
  }

  private void endless(String file, String start, String piece, String refusal) {
    table(
        file,
        file.endsWith(".txt") ? ", fields: { a: 1-2 }" : "",
        out -> {
          out.write(start.getBytes(UTF_8));
          repeat(out, piece, HUGE);
        },
        refusal);
  }

  private static Disk.Content zipOfZeros(String entry) {
    return out -> {
      try (ZipOutputStream zip = new ZipOutputStream(out)) {
        zip.putNextEntry(new ZipEntry(entry));
        repeat(zip, "0", 300);
      }
    };
  }

  @Test
  void refusesEachFileThatIsPastALimit() throws IOException, InterruptedException {
    endless("line.csv", "", "x", ": line 1 has over 2,000,000 characters");
    endless(
        "quote.csv",
        "a,b\n1,2\n3,\"",
        "x\n",
        " is broken: the row after line 2 has a quote that is never closed, or is over 2,000,000");
    endless("fields.csv", "a,b\n1,2\n", ",", ": the row after line 2 has over 16,384 fields");
    endless(
        "row.csv",
        "a,b\n1,2\n",
        "x".repeat(MEGABYTE - 1) + ",",
        ": the row after line 2 has over 2,000,000 characters");
    table(
        "columns.csv",
        "",
        out ->
            out.write(
                IntStream.range(0, 20_000)
                    .mapToObj(i -> "c" + i)
                    .collect(joining(",", "", "\n"))
                    .getBytes(UTF_8)),
        ": its header has over 16,384 columns");
    endless("line.txt", "", "x", ": a row has over 16,000,000 bytes");
    endless(
        "deep.json",
        "",
        "{\"a\":",
        " is beyond what Starwright reads: Document nesting depth (201)");
    endless("text.json", "{\"a\":\"", "x", " is beyond what Starwright reads: String value length");
    endless("array.json", "{\"a\":[", "1,", ": a row has over 16,000,000 bytes");
    endless("values.json", "{", "\"a\":1,", ": a row has over 100,000 values");
    endless("deep.xml", "", "<a>", " has over 200 levels of elements");
    endless("text.xml", "<r><a><b>", "x", ": a row has over 16,000,000 bytes");
    endless("attribute.xml", "<r><a b=\"", "x", ": a row has over 16,000,000 bytes");
    table("zeros.zip", "", zipOfZeros("a.csv"), " unpacks to over 500 times its size");
    table(
        "zeros.xlsx",
        "",
        zipOfZeros("xl/sharedStrings.xml"),
        " unpacks to over 500 times its size");
    table(
        "zeros.csv.gz",
        "",
        out -> {
          try (OutputStream gzip = new GZIPOutputStream(out)) {
            repeat(gzip, "0", 300);
          }
        },
        " unpacks to over 500 times its size");
    new Sandbox(folder)
        .model(
            "name: limits\nsources:\n  s:\n    folder: .\n    settle: 0s\n    tables:\n      "
                + String.join("\n      ", tables)
                + "\n");
    assertThat(capped(1, "profile")).contains(refusals).doesNotContain("out of memory");
  }

  @Test
  void refusesAModelThatIsPastALimit() throws IOException, InterruptedException {
    Sandbox project = new Sandbox(folder).model("name: " + "[".repeat(100_000));
    assertThat(capped(2, "check")).contains("nested over 50 deep");
    project.model(
        "a0: &a0 [x, x]\n"
            + IntStream.range(1, 40)
                .mapToObj(i -> "a%d: &a%d [*a%d, *a%d]\n".formatted(i, i, i - 1, i - 1))
                .collect(joining()));
    assertThat(capped(2, "check")).contains("over a million names and values");
    assertThat(project.model("sources: &a { b: *a }").expect(2, "check"))
        .contains("the alias *a is inside what it stands for");
    assertThat(project.model("# " + "x".repeat(4 * MEGABYTE)).expect(2, "check"))
        .contains("has over 3 MB");
  }

  @Test
  void readsWhatIsJustWithinThem() {
    String many = "&amp;".repeat(300_000);
    Sandbox project =
        new Sandbox(folder)
            .model(FormatTest.model("folder: data", "sales.xml"))
            .file(
                "data/sales.xml",
                "<r><s id='1' at='' amount=''><code>"
                    + many
                    + "</code>"
                    + "<x>".repeat(190)
                    + "</x>".repeat(190)
                    + "</s></r>");
    project.expect(0, "run");
    project
        .model(FormatTest.model("folder: data", "sales.csv"))
        .file(
            "data/sales.csv",
            "id,code,at,amount"
                + IntStream.range(4, 16_384).mapToObj(i -> ",c" + i).collect(joining())
                + "\n2,"
                + "東".repeat(1_900_000)
                + ",".repeat(16_382)
                + "\n")
        .expect(0, "run");
    assertThat(project.query("select id, length(code) from fact_sales"))
        .containsExactly("1,300000", "2,1900000");
  }
}
