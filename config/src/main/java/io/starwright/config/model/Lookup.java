package io.starwright.config.model;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A reference table or a web service that is asked for the values that belong to a key.
 *
 * @param table a database's table, or the address of a service that answers in JSON. A fuzzy
 *     lookup's can also be delimited files
 * @param key the names that the key's parts have there
 * @param expires how long an answer is used without asking again
 * @param staleFor how much longer it is used while the other side is down
 * @param batch the most keys in one request
 * @param threshold the least score of a row whose key is only like the one asked about; null unless
 *     it is fuzzy
 */
public record Lookup(
    String name,
    SourceTable table,
    List<String> key,
    Duration expires,
    Duration staleFor,
    WhenDown whenDown,
    int batch,
    @Nullable Double threshold) {
  /** What a column takes {@code from} a fuzzy lookup to get the score. */
  public static final String SCORE = "_score";

  /** What becomes of a row whose key can get no answer. */
  public enum WhenDown {
    FAIL,
    QUARANTINE,
    EMPTY
  }

  public boolean isFuzzy() {
    return threshold != null;
  }

  /** The reason for which a row is quarantined while it is down. */
  public String downReason() {
    return "the lookup " + name + " was down";
  }

  /** What stands for a part of the key in a service's address. */
  public static String placeholder(String part) {
    return "{" + part + "}";
  }

  /** Whether its address names a key, so that each key is a request of its own. */
  public boolean asksOneByOne() {
    return table.place() instanceof Place.Web web
        && key.stream().anyMatch(part -> web.address().contains(placeholder(part)));
  }
}
