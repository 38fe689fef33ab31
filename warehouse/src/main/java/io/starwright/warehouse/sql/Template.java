package io.starwright.warehouse.sql;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** SQL with a {@code {name}} for each piece that is filled in. */
public final class Template {

  private static final Pattern PLACEHOLDER = Pattern.compile("\\{(\\w+)}");

  private final String text;
  private final Map<String, String> pieces = new HashMap<>();

  Template(String text) {
    this.text = text.strip();
  }

  public Template with(String name, Object piece) {
    pieces.put(name, piece.toString());
    return this;
  }

  /** The finished SQL. Pieces are not searched again, so braces in a user's text stay text. */
  public String text() {
    return PLACEHOLDER
        .matcher(text)
        .replaceAll(placeholder ->
            Matcher.quoteReplacement(
                requireNonNull(pieces.get(placeholder.group(1)), placeholder.group())));
  }
}
