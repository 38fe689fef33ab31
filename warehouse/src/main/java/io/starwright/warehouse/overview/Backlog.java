package io.starwright.warehouse.overview;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.net.URLEncoder;
import java.time.Instant;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One piece of work for a person.
 *
 * @param subject a load's id, a dimension's name or a table's
 * @param items the keys or rows that need a person now
 * @param rows the fact rows that those keys affect
 * @param resting the keys or rows that need nobody now: they are expected, waited for or accepted
 * @param since when the oldest of the items began to need a person; null if there are none
 * @param matured when the latest item came to need a person by the passing of time alone, if any
 *     has
 */
public record Backlog(
    Kind kind,
    String subject,
    long items,
    long rows,
    @Nullable BigDecimal amount,
    long resting,
    @Nullable Instant since,
    @Nullable Instant matured) {

  /** What the work is about. */
  public enum Kind {
    LOAD,
    MISSING,
    QUARANTINE,
    MATCHES;

    public String word() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** The id of its task. */
  public String id() {
    return kind.word() + "-" + subject;
  }

  public boolean needsPerson() {
    return items > 0;
  }

  public String title() {
    return switch (kind) {
      case LOAD -> "Approve or abort load " + subject;
      case MISSING -> "Settle the missing members of " + subject;
      case QUARANTINE -> "Review the quarantine of " + subject;
      case MATCHES -> "Decide the doubtful matches of " + subject;
    };
  }

  public String summary() {
    return switch (kind) {
      case LOAD -> "no other load starts until then";
      case MISSING ->
          Words.counted(items, "key")
              + " in "
              + Words.counted(rows, "fact row")
              + (amount == null ? "" : ", worth " + Words.number(amount));
      case QUARANTINE -> Words.counted(items, "row") + " did not load";
      case MATCHES -> Words.counted(items, "pair") + " of records may be one member";
    };
  }

  /** Its page in the console. */
  public String path() {
    return pathOf(kind, subject);
  }

  public static String pathOf(Kind kind, String subject) {
    return (kind == Kind.LOAD ? "/loads/" : "/" + kind.word() + "/")
        + URLEncoder.encode(subject, UTF_8).replace("+", "%20");
  }
}
