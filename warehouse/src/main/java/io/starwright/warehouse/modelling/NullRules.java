package io.starwright.warehouse.modelling;

import io.starwright.config.model.ColumnType;
import io.starwright.warehouse.profile.ColumnProfile;
import io.starwright.warehouse.profile.Frequency;
import io.starwright.warehouse.profile.NullWords;
import io.starwright.warehouse.profile.TableProfile;
import java.util.List;

/** Decides where a word such as NA means no value: among numbers it does, among countries not. */
final class NullRules {
  private NullRules() {}

  /** The words that can be null in every column of a table. */
  static List<String> ofWholeTable(TableProfile table) {
    return table.columns().stream()
        .flatMap(column -> ofColumn(column).stream())
        .distinct()
        .filter(word -> table.columns().stream().noneMatch(column -> mayBeValue(word, column)))
        .toList();
  }

  /** The words that are surely null in one column. */
  static List<String> ofColumn(ColumnProfile column) {
    return column.typing().nullWords().stream()
        .map(Frequency::value)
        .filter(word -> !column.type().equals(ColumnType.TEXT) || NullWords.isCertain(word))
        .toList();
  }

  /** Whether a text column has the word beside other values of its kind, as NA is beside EMEA. */
  private static boolean mayBeValue(String word, ColumnProfile column) {
    if (!column.type().equals(ColumnType.TEXT) || NullWords.isCertain(word)) {
      return false;
    }
    String kind = kindOf(word);
    long alike =
        column.patterns().stream()
            .filter(shape -> kindOf(shape.pattern()).equals(kind))
            .mapToLong(ColumnProfile.Shape::rows)
            .sum();
    return column.typing().nullWords().stream()
        .anyMatch(found -> found.value().equals(word) && alike > found.rows());
  }

  private static String kindOf(String text) {
    return text.replaceAll("\\p{Ll}+", "a").replaceAll("\\p{Lu}+", "A");
  }
}
