package io.starwright.routes.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.starwright.config.model.Delivery;
import io.starwright.config.model.FileFormat;
import io.starwright.config.model.Place;
import io.starwright.config.model.SourceTable;
import io.starwright.warehouse.input.Part;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.DuckDb;
import io.starwright.warehouse.sql.Listing;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A large file is read where it lies only if that gives exactly the rows that decoding would. */
class RegularityScanTest {

  private static final int ROWS = 60_000;
  private static final List<String> HARMLESS =
      List.of(
          "",
          "\"\"",
          "Győr",
          "\"a,b\"",
          "\"say \"\"hi\"\"\"",
          "NA",
          "\"NA\"",
          "a b",
          "a\tb",
          "#",
          "\\",
          "東京",
          "a;b");
  private static final List<Part.Value> VALUES =
      List.of(new Part.Value.At(2), new Part.Value.At(0), new Part.Value.At(1));

  @TempDir Path folder;

  private CsvFile write(byte[] content) throws IOException {
    SourceTable table =
        new SourceTable(
            "s",
            "t",
            new Place.Folder(),
            folder,
            "t.csv",
            new FileFormat.Delimited(),
            "**",
            UTF_8,
            List.of("NA"),
            false,
            ZoneOffset.UTC,
            null,
            null,
            null,
            new Delivery(Duration.ZERO, null, Delivery.Staging.TEMPORARY));
    return new CsvFile(table, "t.csv", Files.write(folder.resolve("t.csv"), content));
  }

  private static List<String> lines() {
    Random random = new Random(7);
    return Stream.concat(
            Stream.of("id,a,b"),
            IntStream.range(0, ROWS)
                .mapToObj(i ->
                    "row number "
                        + i
                        + ","
                        + HARMLESS.get(random.nextInt(HARMLESS.size()))
                        + ","
                        + HARMLESS.get(random.nextInt(HARMLESS.size()))))
        .collect(Collectors.toCollection(ArrayList::new));
  }

  private static Header header(CsvFile file) {
    return Header.find(file, Set.of("id", "a", "b"));
  }

  @ParameterizedTest
  @CsvSource({"'', LF, LF", "'', CRLF, ''", "\uFEFF, CRLF, CRLF", "\uFEFF, LF, ''"})
  void givesWhatDecodingGives(String mark, String lineEnd, String lastLineEnd) throws IOException {
    UnaryOperator<String> spell = name -> name.replace("CR", "\r").replace("LF", "\n");
    CsvFile file =
        write(
            (mark + String.join(spell.apply(lineEnd), lines()) + spell.apply(lastLineEnd))
                .getBytes(UTF_8));
    assertThat(RegularityScan.of(file, header(file)))
        .contains(new RegularityScan.Regular(ROWS, true));
    try (DecodedRows decoded = new DecodedRows(folder.resolve("decoded.csv"), 3);
        Database database = DuckDb.inMemory()) {
      decoded.add(file, 1, header(file), VALUES);
      Part direct =
          new Part.Regular(file.path(), 1, ',', 1, 2, 3, VALUES, file.table().nulls(), ROWS);
      assertThat(Listing.of(database, direct.select()).rows())
          .hasSize(ROWS)
          .isEqualTo(Listing.of(database, decoded.finish().orElseThrow().select()).rows());
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        ",,",
        "1,2",
        "1,2,3,",
        "1, 2,3",
        "1,2,3\u00A0",
        "1,\"2 \",3",
        "1,\"2\n\",3",
        "1,2,3\r",
        "1,5\" disk,3",
        "1,\"2\"x,3",
        "1,2\0,3",
        "1,Gyo\u030Br,3",
        "id,a,b"
      })
  void noticesOneIrregularRowAnywhere(String row) throws IOException {
    for (int position : new int[] {1, ROWS / 2, ROWS - 10_000, ROWS + 1}) {
      List<String> lines = lines();
      lines.add(position, row);
      CsvFile file = write((String.join("\n", lines) + "\n").getBytes(UTF_8));
      assertThat(RegularityScan.of(file, header(file))).as("at line %d", position + 1).isEmpty();
    }
  }

  @Test
  void noticesBytesThatAreNotUtf8() throws IOException {
    byte[] content = String.join("\n", lines()).getBytes(UTF_8);
    content[new String(content, StandardCharsets.ISO_8859_1).lastIndexOf("number")] = (byte) 0xF5;
    CsvFile file = write(content);
    assertThat(RegularityScan.of(file, header(file))).isEmpty();
  }
}
