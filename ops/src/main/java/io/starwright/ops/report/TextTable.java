package io.starwright.ops.report;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.starwright.warehouse.sql.Listing;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Lays rows out in columns, with numbers to the right. */
public final class TextTable {

  private static final Pattern NUMBER = Pattern.compile("-?\\d[\\d,]*(\\.\\d+)?|");

  private TextTable() {}

  public static String of(Listing listing) {
    List<List<String>> rows = new ArrayList<>(List.of(listing.columns()));
    listing
        .rows()
        .forEach(row ->
            rows.add(
                row.stream()
                    .map(value -> value == null ? "" : value.replaceAll("\\s", " "))
                    .toList()));
    rows.add(1, new ArrayList<>());
    List<StringBuilder> lines = rows.stream().map(row -> new StringBuilder()).toList();
    List<Boolean> isNumeric = numericColumns(listing);
    for (int column = 0; column < listing.columns().size(); column++) {
      int index = column;
      int width =
          rows.stream()
              .filter(row -> !row.isEmpty())
              .mapToInt(row -> width(row.get(index)))
              .max()
              .orElse(0);
      boolean numeric = isNumeric.get(column);
      for (int i = 0; i < rows.size(); i++) {
        String value = i == 1 ? "-".repeat(width) : rows.get(i).get(column);
        String padding = " ".repeat(width - width(value));
        lines.get(i).append(numeric ? padding + value : value + padding).append("  ");
      }
    }
    return lines.stream().map(line -> line.toString().stripTrailing()).collect(joining("\n"));
  }

  /** For each column, whether it holds numbers. */
  public static List<Boolean> numericColumns(Listing listing) {
    return IntStream.range(0, listing.columns().size())
        .mapToObj(i ->
            !listing.rows().isEmpty()
                && listing.rows().stream()
                    .allMatch(row -> NUMBER.matcher(requireNonNullElse(row.get(i), "")).matches()))
        .toList();
  }

  private static int width(String text) {
    return text.codePointCount(0, text.length());
  }
}
