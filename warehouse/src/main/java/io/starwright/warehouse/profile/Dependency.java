package io.starwright.warehouse.profile;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Each value of one column goes with one value of another, in all rows or in nearly all. Rows with
 * no determinant are not judged, and an empty dependent counts as a value.
 *
 * @param breakingRows those that differ from the most frequent dependent of their determinant
 * @param rowsWithoutDeterminant those that have the dependent alone
 * @param breaks the first of the breaking rows
 */
public record Dependency(
    String determinant,
    String dependent,
    long breakingRows,
    long rowsWithoutDeterminant,
    List<Break> breaks) {

  /** A row whose dependent is not the usual one for its determinant. */
  public record Break(
      String file, long line, String determinant, @Nullable String found, @Nullable String usual) {}
}
