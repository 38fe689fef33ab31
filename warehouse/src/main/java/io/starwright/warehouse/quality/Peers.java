package io.starwright.warehouse.quality;

import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.quote;

import java.util.Collection;
import java.util.List;
import java.util.Map;

/**
 * A table as its incoming rows would leave it, for the screens that compare rows.
 *
 * @param changed the rows of the batch that would change the table
 * @param staying the stored rows that would stay as they are
 * @param replaced the stored rows that would make way, each with the {@link Batch#ROW} of the one
 *     that takes its place
 * @param references the expression that stands for each reference in all three, by its name
 */
public record Peers(
    String changed, String staying, String replaced, Map<String, String> references) {

  /** Tells whether dimensions have a key. */
  @FunctionalInterface
  public interface Keys {
    /** True where no member of a dimension has these values as its key. */
    String lacks(String dimension, List<String> values);
  }

  /** The select list of some declared columns and references, each under its name. */
  String select(Collection<String> names) {
    return each(names, name -> references.getOrDefault(name, quote(name)) + " as " + quote(name));
  }
}
