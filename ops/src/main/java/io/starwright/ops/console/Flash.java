package io.starwright.ops.console;

import java.util.Map;
import java.util.Optional;

/**
 * A message for the next page that a person sees.
 *
 * @param secret a link or a token to show with it
 * @param entered what the person had typed into a form that was refused
 */
public record Flash(
    boolean isError, String text, Optional<String> secret, Map<String, String> entered) {
  static Flash done(String text) {
    return new Flash(false, text, Optional.empty(), Map.of());
  }
}
