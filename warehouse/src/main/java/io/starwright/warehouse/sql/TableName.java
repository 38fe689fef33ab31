package io.starwright.warehouse.sql;

import static io.starwright.warehouse.sql.Sql.quote;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Locale;
import java.util.UUID;

/** The place of a table in the warehouse. In SQL text it stands for its quoted name. */
public record TableName(String schema, String name) {

  /** A table of the product's own. */
  public static TableName etl(String name) {
    return new TableName("etl", name);
  }

  /**
   * A part of a name that is kept to a length, since servers limit the whole. Different texts stay
   * different.
   */
  public static String shortened(String text, int bytes) {
    if (text.getBytes(UTF_8).length <= bytes) {
      return text;
    }
    String tail = "_" + UUID.nameUUIDFromBytes(text.getBytes(UTF_8)).toString().substring(0, 8);
    String head = text;
    while ((head + tail).getBytes(UTF_8).length > bytes) {
      head = head.substring(0, head.offsetByCodePoints(head.length(), -1));
    }
    return head + tail;
  }

  /** One of the tables that a dimension or a fact keeps in {@code etl}. */
  public static TableName etl(String targetId, String purpose) {
    return etl(targetId + "__" + shortened(purpose, 31));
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
