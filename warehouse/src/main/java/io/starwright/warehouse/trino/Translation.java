package io.starwright.warehouse.trino;

import static io.starwright.warehouse.sql.Sql.literal;
import static io.starwright.warehouse.sql.Sql.sql;
import static io.starwright.warehouse.sql.Sql.timestamp;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.starwright.warehouse.sql.Outline;
import io.starwright.warehouse.sql.Sql;
import io.starwright.warehouse.sql.TrinoValues;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Puts SQL that DuckDB would run in Trino's words, if Trino will then give the same result. It need
 * not know Trino's grammar, since what Trino does not accept is run elsewhere. It must only catch
 * what Trino would accept and understand otherwise.
 */
final class Translation {

  private static final Set<String> BEFORE_PARENTHESES =
      words(
          "select from join where on and or not in exists as over filter by all distinct union"
              + " except intersect values when then else case between having like decimal");

  private static final Set<String> SAME_FUNCTIONS =
      words(
          "count sum min max bool_and bool_or coalesce nullif abs row_number rank dense_rank lag"
              + " lead first_value last_value chr length strpos starts_with concat_ws lower replace"
              + " year month day");

  /**
   * Trino divides integers as integers, takes DuckDB's kinds of join for aliases, and puts the
   * columns of {@code using} first.
   */
  private static final Set<String> MISLEADING =
      words("/ [ { : asof semi anti positional using natural qualify rowid real");

  /**
   * How the comment starts that has Trino's words for the parentheses after it, or none if there
   * are none.
   */
  private static final String ON_TRINO = "/*on-trino:";

  private static final Pattern MICROSECOND_STEP =
      Pattern.compile("(?s)(.*)([-+])\\s*interval '1 microsecond'\\s*");

  private final String text;
  private final List<MatchResult> tokens;
  private final Iterator<? extends @Nullable Object> parameters;
  private final boolean isTrinosOwn;
  private int next;
  private boolean isSame = true;

  private Translation(String text, @Nullable Object[] parameters, boolean isTrinosOwn) {
    this.text = text;
    this.tokens = Outline.tokensOf(text);
    this.parameters = Arrays.asList(parameters).iterator();
    this.isTrinosOwn = isTrinosOwn;
  }

  /** Empty if Trino might give another result. */
  static Optional<String> of(String sql, @Nullable Object... parameters) {
    Translation translation = new Translation(sql, parameters, false);
    String result = String.join(",", translation.items());
    return translation.isSame ? Optional.of(result) : Optional.empty();
  }

  /**
   * For generated SQL around a user's measures, which are Trino's own and must keep their meaning.
   */
  static String around(String sql) {
    return String.join(",", new Translation(sql, new Object[0], true).items());
  }

  /** An expression that DuckDB runs as it is, and Trino in other words or not at all. */
  static String inBothDialects(String forDuckDb, Optional<String> forTrino) {
    return ON_TRINO
        + Base64.getUrlEncoder().encodeToString(forTrino.orElse("").getBytes(UTF_8))
        + "*/"
        + Sql.enclose(forDuckDb);
  }

  private static Set<String> words(String list) {
    return Set.of(list.split(" "));
  }

  private String word(int index) {
    return index >= 0 && index < tokens.size()
        ? tokens.get(index).group().toLowerCase(Locale.ROOT)
        : "";
  }

  /**
   * Reads up to the parenthesis that closes the present one, and returns what stands between
   * commas.
   */
  private List<String> items() {
    List<String> items = new ArrayList<>();
    StringBuilder item = new StringBuilder();
    while (next < tokens.size()) {
      int at = next++;
      String word = word(at);
      item.append(text, at == 0 ? 0 : tokens.get(at - 1).end(), tokens.get(at).start());
      if (word.equals(")")) {
        break;
      } else if (word.equals(",")) {
        items.add(item.toString());
        item.setLength(0);
      } else if (word.startsWith(ON_TRINO) && word(next).equals("(")) {
        item.append(alternative(tokens.get(at).group()));
      } else if (word.equals("(")) {
        item.append('(').append(stepped(String.join(",", items()))).append(')');
      } else if (word(next).equals("(") && isFunction(at)) {
        isSame &= !word.equals("epoch_us") || word(at - 2).startsWith("make_timestamp");
        next++;
        item.append(call(word, items()));
      } else {
        item.append(single(at));
      }
    }
    items.add(item.toString());
    return items;
  }

  private String alternative(String comment) {
    String forTrino =
        new String(
            Base64.getUrlDecoder()
                .decode(comment.substring(ON_TRINO.length(), comment.length() - 2)),
            UTF_8);
    boolean wasSame = isSame;
    next++;
    items();
    isSame = wasSame && !forTrino.isEmpty();
    return "(" + forTrino + ")";
  }

  /**
   * Trino's intervals end at milliseconds. The rules write such a sum in parentheses of its own.
   */
  private static String stepped(String inParentheses) {
    Matcher sum = MICROSECOND_STEP.matcher(inParentheses);
    return !inParentheses.stripTrailing().endsWith("microsecond'") || !sum.matches()
        ? inParentheses
        : sql("""
        cast(from_unixtime_nanos(
          cast(date_diff('second', timestamp '1970-01-01 00:00:00', date_trunc('second', {time})) as decimal(20,0)) * 1000000000
          + cast(substr(cast(cast({time} as timestamp(6)) as varchar), -6) as bigint) * 1000 {sign} 1000) as timestamp(6))
        """)
            .with("time", sum.group(1))
            .with("sign", sum.group(2))
            .text();
  }

  /** After a parenthesis comes no function, but an alias with its columns. */
  private boolean isFunction(int at) {
    return word(at).matches("[\\p{L}_][\\p{L}\\p{N}_]*")
        && !BEFORE_PARENTHESES.contains(word(at))
        && !word(at - 1).equals(")");
  }

  private String single(int at) {
    String word = word(at);
    boolean isType = word(at - 1).equals("as") && word(at + 1).equals(")");
    isSame &=
        !MISLEADING.contains(word) && !word.startsWith("$$") && !(isType && word.equals("decimal"));
    if (isType && word.equals("timestamp")) {
      return "timestamp(6)";
    }
    if (word(at - 1).equals("interval") && word.matches("'-?\\d+ seconds'")) {
      return word.replace(" seconds'", "' second");
    }
    return word.equals("?") && parameters.hasNext()
        ? literalOf(parameters.next())
        : tokens.get(at).group();
  }

  private static String literalOf(@Nullable Object value) {
    return value instanceof String text
        ? literal(text)
        : value instanceof Instant moment ? timestamp(moment) : String.valueOf(value);
  }

  private String call(String function, List<String> arguments) {
    String asWritten = function + "(" + String.join(",", arguments) + ")";
    if (function.equals("left")
        && arguments.size() == 2
        && arguments.get(1).strip().matches("\\d+")) {
      return "substr(" + arguments.get(0) + ", 1," + arguments.get(1) + ")";
    }
    Optional<String> ofZones = ofZones(function, arguments);
    if (ofZones.isPresent()) {
      return ofZones.get();
    }
    if (isTrinosOwn) {
      return asWritten;
    }
    if (function.equals("coalesce") && arguments.size() == 1) {
      return "(" + arguments.get(0) + ")";
    }
    if (function.equals("extract") && arguments.get(0).matches("(?s)(year|month|day) from .*")) {
      return asWritten;
    }
    if (function.matches("avg|stddev_samp")) {
      // Trino's average of decimals keeps their scale.
      return function + "(cast(" + arguments.get(0) + " as double))";
    }
    if (function.equals("upper")) {
      return upper(arguments.get(0));
    }
    if (function.equals("ltrim") && arguments.size() == 2) {
      return asWritten;
    }
    if (function.equals("contains")) {
      return "(strpos(" + String.join(",", arguments) + ") > 0)";
    }
    if (function.equals("cast")) {
      return cast(arguments.get(0)).orElse(asWritten);
    }
    if (function.matches("greatest|least") && arguments.size() == 2) {
      // DuckDB passes over a null, and Trino gives one.
      return "coalesce(" + asWritten + ", " + String.join(",", arguments) + ")";
    }
    isSame &= SAME_FUNCTIONS.contains(function);
    return asWritten;
  }

  /**
   * The functions of {@link Zones}, in the ways that it nests them. Trino has none of these, so
   * they are no user's own.
   */
  private static Optional<String> ofZones(String function, List<String> arguments) {
    String last = arguments.get(arguments.size() - 1).strip();
    String inUtc = "with_timezone(";
    return Optional.ofNullable(
        switch (function) {
          case "epoch_us" -> last;
          case "make_timestamp" -> "cast(" + last + " as timestamp(6))";
          case "make_timestamptz" -> inUtc + last + ", 'UTC')";
          case "cast" ->
              last.endsWith(" as timestamptz")
                  ? inUtc + last.replaceFirst(" as timestamptz$", "") + ", 'UTC')"
                  : null;
          case "timezone" ->
              arguments.size() != 2
                  ? null
                  : last.startsWith(inUtc)
                      ? "cast(at_timezone(" + last + ", " + arguments.get(0) + ") as timestamp(6))"
                      : "at_timezone(with_timezone(" + last + ", " + arguments.get(0) + "), 'UTC')";
          default -> null;
        });
  }

  /** Trino leaves a sharp s as it is. */
  static String upper(String text) {
    return "replace(upper(" + text + "), 'ß', 'ẞ')";
  }

  /** As text, Trino gives a timestamp all six digits of its fraction. */
  private static Optional<String> cast(String argument) {
    return Optional.of(argument.replaceFirst("(?i)\\sas\\s+varchar\\s*$", ""))
        .filter(value -> !value.equals(argument) && !value.strip().matches("null|'[^']*'"))
        .map(value ->
            sql("if(starts_with(typeof({value}), 'timestamp'), {time}, cast({value} as"
                    + " varchar))")
                .with("time", TrinoValues.text(value, "timestamp"))
                .with("value", value)
                .text());
  }
}
