package io.starwright.warehouse.overview;

import static java.util.Objects.requireNonNullElse;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;

/**
 * Two records that may be of one member.
 *
 * @param one a record's key, with its parts joined
 * @param columns what each has, and how that has counted
 */
public record DoubtfulPair(
    String one, String other, double score, String rule, int loadId, List<Comparison> columns) {

  /** One column of both. Its {@code why} is empty if the rule does not look at it. */
  public record Comparison(String column, String one, String other, String why) {}

  static DoubtfulPair read(ResultSet row) throws SQLException {
    Map<String, String> left = QuarantinedRow.valuesOf(row.getString("left_record"));
    Map<String, String> right = QuarantinedRow.valuesOf(row.getString("right_record"));
    Map<String, String> why =
        QuarantinedRow.valuesOf(requireNonNullElse(row.getString("why"), "{}"));
    return new DoubtfulPair(
        row.getString("left_key"),
        row.getString("right_key"),
        row.getDouble("score"),
        row.getString("rule"),
        row.getInt("load_id"),
        left.entrySet().stream()
            .map(value ->
                new Comparison(
                    value.getKey(),
                    value.getValue(),
                    right.getOrDefault(value.getKey(), ""),
                    why.getOrDefault(value.getKey(), "")))
            .toList());
  }
}
