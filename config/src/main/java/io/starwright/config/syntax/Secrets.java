package io.starwright.config.syntax;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Set;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Parse;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.ScalarEvent;

/** Keeps secrets out of the copies of a model that others can read. */
public final class Secrets {
  private static final Set<String> SETTINGS = Set.of("password", "client_secret");
  private static final Set<String> SECTIONS = Set.of("warehouse", "mail", "oidc");

  private Secrets() {}

  /** A valid model's text with each secret blotted out. It is still a valid model. */
  public static String mask(String yaml) {
    if (SETTINGS.stream().noneMatch(yaml::contains)) {
      return yaml;
    }
    StringBuilder masked = new StringBuilder();
    Deque<String> sections = new ArrayDeque<>();
    String previous = "";
    int copied = 0;
    for (Event event : new Parse(LoadSettings.builder().build()).parseString(yaml)) {
      if (event.getEventId() == Event.ID.MappingStart) {
        sections.push(previous);
      } else if (event.getEventId() == Event.ID.MappingEnd) {
        sections.pop();
      }
      // A table may well have a column called password, whose type must stay.
      if (event instanceof ScalarEvent secret
          && SETTINGS.contains(previous)
          && SECTIONS.contains(sections.getFirst())) {
        int end = yaml.offsetByCodePoints(0, secret.getEndMark().orElseThrow().getIndex());
        masked
            .append(
                yaml,
                copied,
                yaml.offsetByCodePoints(0, secret.getStartMark().orElseThrow().getIndex()))
            .append(secret.getAnchor().map(anchor -> "&" + anchor.getValue() + " ").orElse(""))
            .append(yaml.charAt(end - 1) == '\n' ? "\"***\"\n" : "\"***\"");
        copied = end;
        previous = "";
      } else {
        previous =
            event instanceof ScalarEvent scalar && !isValueOf(previous) ? scalar.getValue() : "";
      }
    }
    return masked.append(yaml, copied, yaml.length()).toString();
  }

  /** A user may be called password. */
  private static boolean isValueOf(String setting) {
    return setting.equals("user") || setting.equals("client_id");
  }
}
