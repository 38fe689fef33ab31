package io.starwright.ops.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Reader;
import java.io.Writer;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** One day's folder, in which the rows of DuckDB queries are saved in the formats of sources. */
record InputFolder(Connection duckDb, Path path) {
  private static final String SHEET = "http://schemas.openxmlformats.org/spreadsheetml/2006/main";

  void copy(String query, String file, String options) throws SQLException {
    try (Statement statement = duckDb.createStatement()) {
      statement.execute(
          "copy (%s) to '%s' (%s)"
              .formatted(query, path.resolve(file).toString().replace("'", "''"), options));
    }
  }

  void csv(String query, String file) throws SQLException {
    copy(query, file, "format csv");
  }

  /** Takes a query of one text, each value of which is a line. */
  void lines(String query, String file) throws SQLException {
    copy(query, file, "format csv, header false, quote '', delimiter '\t'");
  }

  void transcode(String from, String to, Charset encoding) throws IOException {
    try (Reader text = Files.newBufferedReader(path.resolve(from));
        Writer out = Files.newBufferedWriter(path.resolve(to), encoding)) {
      text.transferTo(out);
    }
  }

  /** Cuts a CSV file into many, each with its header. */
  void split(String file, String prefix, int rowsEach) throws IOException {
    List<String> lines = Files.readAllLines(path.resolve(file));
    for (int start = 1; start < lines.size(); start += rowsEach) {
      List<String> part = new ArrayList<>(List.of(lines.get(0)));
      part.addAll(lines.subList(start, Math.min(lines.size(), start + rowsEach)));
      Files.write(path.resolve(prefix + start + ".csv"), part);
    }
    Files.delete(path.resolve(file));
  }

  /** Saves a CSV file that has no quotes as a workbook. */
  void workbook(String from, String to) throws IOException {
    try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(path.resolve(to)));
        Writer out = new BufferedWriter(new OutputStreamWriter(zip, UTF_8))) {
      String office = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
      Map<String, String> parts =
          Map.of(
              "[Content_Types].xml",
              "<Types><Override PartName='/xl/workbook.xml'"
                  + " ContentType='application/vnd.openxmlformats-officedocument.spreadsheetml.sheet.main+xml'/><Override"
                  + " PartName='/xl/styles.xml'"
                  + " ContentType='application/vnd.openxmlformats-officedocument.spreadsheetml.styles+xml'/></Types>",
              "xl/styles.xml",
              "<styleSheet><cellXfs><xf numFmtId='0'/></cellXfs></styleSheet>",
              "xl/workbook.xml",
              "<workbook xmlns='%s' xmlns:r='%s'><sheets><sheet name='Sales' sheetId='1' r:id='one'/></sheets></workbook>"
                  .formatted(SHEET, office),
              "xl/_rels/workbook.xml.rels",
              "<Relationships><Relationship Id='one' Target='sheet.xml'/></Relationships>",
              "xl/sheet.xml",
              Files.readAllLines(path.resolve(from)).stream()
                  .map(InputFolder::sheetRow)
                  .collect(
                      joining(
                          "",
                          "<worksheet xmlns='" + SHEET + "'><sheetData>",
                          "</sheetData></worksheet>")));
      for (Map.Entry<String, String> part : parts.entrySet()) {
        zip.putNextEntry(new ZipEntry(part.getKey()));
        out.append(part.getValue()).flush();
      }
    }
  }

  private static String sheetRow(String line) {
    return Stream.of(line.split(",", -1))
        .map(value ->
            value.matches("[\\d.]+")
                ? "<c><v>" + value + "</v></c>"
                : "<c t='inlineStr'><is><t>" + value + "</t></is></c>")
        .collect(joining("", "<row>", "</row>"));
  }

  /** Saves a CSV file that has no quotes as a table of a new SQLite database. */
  void sqlite(String from, String to, String table) throws IOException, SQLException {
    try (Connection database = DriverManager.getConnection("jdbc:sqlite:" + path.resolve(to));
        Statement statement = database.createStatement();
        BufferedReader lines = Files.newBufferedReader(path.resolve(from))) {
      String header = lines.readLine();
      database.setAutoCommit(false);
      statement.execute(
          "create table %s (%s numeric)".formatted(table, header.replace(",", " numeric,")));
      try (PreparedStatement insert =
          database.prepareStatement(
              "insert into %s values (%s)".formatted(table, header.replaceAll("\\w+", "?")))) {
        for (String line = lines.readLine(); line != null; line = lines.readLine()) {
          String[] values = line.split(",", -1);
          for (int i = 0; i < values.length; i++) {
            insert.setString(i + 1, values[i]);
          }
          insert.execute();
        }
      }
      database.commit();
    }
  }
}
