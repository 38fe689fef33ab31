package io.starwright.config.model;

import java.util.Locale;

/** The columns of the built-in {@code date} dimension, beside its key. */
public enum CalendarColumn {
  DATE(ColumnType.Kind.DATE),
  YEAR(ColumnType.Kind.INTEGER),
  QUARTER(ColumnType.Kind.INTEGER),
  MONTH(ColumnType.Kind.INTEGER),
  DAY(ColumnType.Kind.INTEGER),
  MONTH_NAME(ColumnType.Kind.TEXT),
  YEAR_MONTH(ColumnType.Kind.TEXT),
  DAY_OF_YEAR(ColumnType.Kind.INTEGER),
  DAY_OF_WEEK(ColumnType.Kind.INTEGER),
  DAY_NAME(ColumnType.Kind.TEXT),
  ISO_YEAR(ColumnType.Kind.INTEGER),
  ISO_WEEK(ColumnType.Kind.INTEGER),
  IS_WEEKEND(ColumnType.Kind.BOOLEAN),
  FISCAL_YEAR(ColumnType.Kind.INTEGER),
  FISCAL_QUARTER(ColumnType.Kind.INTEGER),
  FISCAL_PERIOD(ColumnType.Kind.INTEGER),
  FISCAL_WEEK(ColumnType.Kind.INTEGER),
  FISCAL_DAY_OF_YEAR(ColumnType.Kind.INTEGER);

  public static final String DIMENSION = "date";
  public static final String TABLE = "dim_date";
  public static final String KEY = "date_key";

  private final ColumnType.Kind kind;

  CalendarColumn(ColumnType.Kind kind) {
    this.kind = kind;
  }

  public String columnName() {
    return name().toLowerCase(Locale.ROOT);
  }

  public ColumnType type() {
    return new ColumnType(kind, 0, 0);
  }
}
