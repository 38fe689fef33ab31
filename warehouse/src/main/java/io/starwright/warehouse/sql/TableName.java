package io.starwright.warehouse.sql;

import static io.starwright.warehouse.sql.Sql.quote;

import java.util.Locale;

/** The place of a table in the warehouse. In SQL text it stands for its quoted name. */
public record TableName(String schema, String name) {

  /** A table of the product's own. */
  public static TableName etl(String name) {
    return new TableName("etl", name);
  }

  public boolean isInternal() {
    return schema.equals("etl");
  }

  /** The form in which two names of one table are equal, as the database ignores letter case. */
  public TableName folded() {
    return new TableName(schema.toLowerCase(Locale.ROOT), name.toLowerCase(Locale.ROOT));
  }

  @Override
  public String toString() {
    return quote(schema) + "." + quote(name);
  }
}
