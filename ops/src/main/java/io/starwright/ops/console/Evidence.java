package io.starwright.ops.console;

import io.starwright.warehouse.overview.QuarantinedRow;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A line of what an operator is asked.
 *
 * @param values those of the row that the line quotes, if it quotes one
 */
public record Evidence(String text, Map<String, String> values, boolean isHeading) {
  private static final Pattern QUOTED_ROW = Pattern.compile("(.*? line \\d+): (\\{.*\\})");

  public static List<Evidence> of(String question) {
    return question
        .lines()
        .map(line -> {
          Matcher row = QUOTED_ROW.matcher(line);
          Map<String, String> values =
              row.matches() ? QuarantinedRow.valuesOf(row.group(2)) : Map.of();
          return new Evidence(
              (values.isEmpty() ? line : row.group(1)).strip(), values, !line.startsWith(" "));
        })
        .toList();
  }
}
