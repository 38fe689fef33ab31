package io.starwright.ops;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.starwright.routes.files.Disk;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.dhatim.fastexcel.Worksheet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The formats that are not text. Those that are have scenarios. */
class FormatTest {
  private static final String CSV =
      "id,code,at,amount\n1,007,2024-03-01 10:30:00,1.234\n2,C2,2024-03-02,0.3\n";
  private static final List<String> EXPECTED =
      List.of("1,007,2024-03-01 09:30:00,1.234", "2,C2,2024-03-01 23:00:00,0.300");

  @TempDir Path folder;

  static String model(String source, String table) {
    return """
    name: formats
    timezone: Europe/Budapest
    sources:
      shop: { %s, tables: { sales: %s } }
    facts:
      sales: { from: shop.sales, key: [id], columns: { id: integer, code: text, at: timestamp, amount: "decimal(9,3)" } }
    """
        .formatted(source, table);
  }

  private Sandbox project(String table) {
    return new Sandbox(folder).model(model("folder: data", table));
  }

  static List<String> sales(Sandbox project) {
    return project.query("select id, code, \"at\", amount from fact_sales");
  }

  private static byte[] bytes(Disk.Content content) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    content.writeTo(out);
    return out.toByteArray();
  }

  private static byte[] zip(String... namesAndTexts) throws IOException {
    return bytes(out -> {
      try (ZipOutputStream zip = new ZipOutputStream(out)) {
        zip.setLevel(Deflater.NO_COMPRESSION);
        for (int i = 0; i < namesAndTexts.length; i += 2) {
          zip.putNextEntry(new ZipEntry(namesAndTexts[i]));
          zip.write(namesAndTexts[i + 1].getBytes(UTF_8));
        }
      }
    });
  }

  @Test
  void readsGzipAndDoesNotLoadItTwice() throws IOException {
    byte[] packed =
        bytes(out -> {
          try (OutputStream gzip = new GZIPOutputStream(out)) {
            gzip.write(CSV.getBytes(UTF_8));
          }
        });
    Sandbox project =
        project("'*.csv.gz'").file("data/sales.csv.gz", Arrays.copyOf(packed, packed.length - 9));
    assertThat(project.expect(1, "run")).contains("sales.csv.gz cannot be unpacked");

    project.file("data/sales.csv.gz", packed).expect(0, "run");
    project.expect(0, "run");
    assertThat(project.query("select distinct load_id from etl.load_counts")).containsExactly("2");

    Disk.delete(folder.resolve(".starwright/extracts"));
    project.expect(0, "undo");
    project.expect(0, "undo");
    project.expect(0, "run");
    assertThat(sales(project)).isEqualTo(EXPECTED);
  }

  @Test
  void readsEachEntryOfAZipArchiveAsAFile() throws IOException {
    byte[] archive =
        zip(
            "../a.csv",
            CSV,
            "day/b.csv",
            "id,code,at,amount\n3,C3,soon,1\n4,C4,,1\n",
            "__MACOSX/day/._b.csv",
            "noise",
            "README.txt",
            "noise");
    Sandbox project =
        project("{ file: sales.zip, entry: '*.csv' }")
            .file(
                "data/sales.zip",
                new String(archive, StandardCharsets.ISO_8859_1)
                    .replace("1.234", "9.234")
                    .getBytes(StandardCharsets.ISO_8859_1));
    assertThat(project.expect(1, "run")).contains("fails its checksum");

    assertThat(project.file("data/sales.zip", archive).expect(0, "run"))
        .contains("sales.zip/day/b.csv line 2");
    assertThat(sales(project)).hasSize(3).containsAll(EXPECTED);
  }

  @Test
  void readsParquetWithItsTypes() {
    Sandbox maker = new Sandbox(Disk.createFolder(folder.resolve("data")));
    maker.sql(
        "copy (from (values (1, {'code': '007'}, timestamptz '2024-03-01 09:30:00Z', 1.234::double,"
            + " [1]), (2, {'code': 'C2'}, timestamptz '2024-03-01 23:00:00Z', 0.3, null)) t(id,"
            + " customer, \"at\", amount, tags)) to '"
            + folder.resolve("data/sales.parquet")
            + "'");
    Sandbox project =
        new Sandbox(folder)
            .model(
                model("folder: data, settle: 0s", "{ file: '*.parquet', decimal: comma }")
                    .replace("code: text", "code: { type: text, from: customer.code }"));

    project.expect(0, "run");

    assertThat(sales(project)).isEqualTo(EXPECTED);
    assertThat(project.file("data/more.parquet", CSV).expect(1, "run"))
        .contains("more.parquet cannot be read as Parquet");
  }

  private static byte[] workbook(Consumer<org.dhatim.fastexcel.Workbook> more) throws IOException {
    return bytes(out -> {
      try (org.dhatim.fastexcel.Workbook book =
          new org.dhatim.fastexcel.Workbook(out, "Test", "1.0")) {
        book.newWorksheet("Empty");
        Worksheet sheet = book.newWorksheet("Sales");
        sheet.value(0, 0, "March, by till");
        List<String> header = List.of("ID", "Code", "At ", "Amount");
        IntStream.range(0, header.size())
            .forEach(column -> sheet.value(2, column + 1, header.get(column)));
        sheet.value(3, 1, 1);
        sheet.value(3, 2, 7);
        sheet.style(3, 2).format("000").set();
        sheet.value(3, 3, LocalDateTime.of(2024, 3, 1, 10, 30));
        sheet.style(3, 3).format("yyyy\\.mm\\.dd h:mm").set();
        sheet.value(3, 4, 1.234);
        sheet.style(3, 4).format("#,##0.00 \"days\";[Red]-0").set();
        sheet.value(3, 6, "a note beside the table");
        sheet.value(5, 1, "2");
        sheet.value(5, 2, "C2");
        sheet.value(5, 3, "2024-03-02");
        sheet.value(5, 4, "0,3");
        sheet.value(6, 1, 3);
        sheet.value(6, 4, "n/a");
        more.accept(book);
      }
    });
  }

  @Test
  void readsAWorkbookAsItsCellsShowIt() throws IOException {
    Sandbox project = project("sales.xlsx").file("data/sales.xlsx", workbook(book -> {}));

    assertThat(project.expect(0, "run")).contains("sales.xlsx line 7: amount: 'n/a'");
    assertThat(sales(project)).isEqualTo(EXPECTED);
  }

  @Test
  void aWorkbookMayGrowWiderFarBelowItsHeader() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (var book = new org.dhatim.fastexcel.Workbook(bytes, "test", null)) {
      Worksheet sheet = book.newWorksheet("Sales");
      for (int row = 0; row <= 300; row++) {
        sheet.value(row, 0, row == 0 ? "id" : String.valueOf(row));
        sheet.value(row, 1, row == 0 ? "sold_at" : "2024-01-01");
        sheet.value(row, 2, row == 0 ? "customer" : "C1");
        sheet.value(row, 3, row == 0 ? "amount" : "2");
      }
      sheet.value(250, 6, "a remark");
    }
    Sandbox project =
        Sandbox.retail(folder, "")
            .model(Sandbox.RETAIL.replace("sales: sales.csv", "sales: sales.xlsx"))
            .file("data/sales.xlsx", bytes.toByteArray());

    project.expect(0, "run");

    assertThat(project.query("select count(*), sum(amount) from fact_sales"))
        .containsExactly("300,600.00");
  }

  @Test
  void passesOverASheetOfNotesButNotOneThatMayGoOnWithTheRows() throws IOException {
    Sandbox project =
        project("sales.xlsx")
            .file(
                "data/sales.xlsx",
                workbook(book -> book.newWorksheet("Notes").value(0, 0, "Prices are with tax.")));
    project.expect(0, "run");
    assertThat(sales(project)).isEqualTo(EXPECTED);
    project.file(
        "data/sales.xlsx",
        workbook(book -> {
          Worksheet more = book.newWorksheet("More");
          IntStream.range(0, 4).forEach(column -> more.value(0, column, 5));
        }));
    assertThat(project.expect(1, "run")).contains("has several sheets");
  }

  @Test
  void guessesNothingAboutAWorkbook() throws IOException {
    Sandbox project =
        project("sales.xlsx")
            .file(
                "data/sales.xlsx",
                workbook(book -> {
                  Worksheet sums = book.newWorksheet("Sums");
                  sums.value(0, 0, "Amount");
                  sums.formula(1, 0, "1+1");
                }));

    assertThat(project.expect(1, "run")).contains("has several sheets", "Empty, Sales, Sums");
    assertThat(project("{ file: sales.xlsx, sheet: Sums }").expect(1, "run"))
        .contains("the formula in A2 has no saved result");
    project("{ file: sales.xlsx, sheet: sales }").expect(0, "run");
    assertThat(project.file("data/sales.xlsx", CSV).expect(1, "run")).contains("Save it as .xlsx");
  }
}
