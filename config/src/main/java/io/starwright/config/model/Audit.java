package io.starwright.config.model;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** The names of the built-in dimension that says which screens a fact has failed. */
public final class Audit {

  public static final String DIMENSION = "audit";
  public static final String TABLE = "dim_audit";
  public static final String KEY = "audit_key";

  /** Its columns beside the key. */
  public static final List<Map.Entry<String, ColumnType>> COLUMNS =
      Stream.concat(
              Stream.of(
                  Map.entry("quality_score", ColumnType.INTEGER),
                  Map.entry("is_clean", ColumnType.BOOLEAN),
                  Map.entry("failed_count", ColumnType.INTEGER),
                  Map.entry("failed_screens", ColumnType.TEXT),
                  Map.entry("worst_severity", ColumnType.TEXT)),
              Stream.of(Screen.Category.values())
                  .map(category ->
                      Map.entry(
                          "fails_" + category.name().toLowerCase(Locale.ROOT), ColumnType.BOOLEAN)))
          .toList();

  private Audit() {}
}
