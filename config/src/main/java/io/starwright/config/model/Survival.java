package io.starwright.config.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which of a member's records gives it some columns. They are taken together, from a record that
 * has any of them.
 *
 * @param trust the codes of the systems that come before the others, in order
 * @param order the column that says which record is the later one; null for when their values
 *     changed
 */
public record Survival(
    List<String> columns, Pick pick, List<String> trust, @Nullable String order) {

  /** What counts first. */
  public enum Pick {
    TRUSTED,
    LATEST,
    EARLIEST,
    MOST_FREQUENT,
    LEAST_FREQUENT
  }
}
