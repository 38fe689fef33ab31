package io.starwright.ops.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.starwright.config.model.ConsoleSettings;
import io.starwright.config.model.Dimension;
import io.starwright.config.model.Project;
import io.starwright.ops.access.Identity;
import io.starwright.warehouse.overview.Slice;
import java.net.URLEncoder;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What every template needs to know.
 *
 * @param identity null on the pages that need no sign-in
 * @param query the parameters in the page's address, where its filters live
 */
public record Page(
    Project project,
    @Nullable Identity identity,
    String csrf,
    String path,
    Map<String, String> query,
    @Nullable Flash flash,
    List<String> warnings,
    int openTasks) {
  public static final int ROWS = 50;

  private static final DateTimeFormatter CLOCK =
      DateTimeFormatter.ofPattern("HH:mm:ss", Locale.ROOT);

  /** Makes a text fit for a segment of a path, or for a parameter. */
  public static String encode(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }

  public static String pathOf(Dimension dimension, List<String> key) {
    return "/members/"
        + encode(dimension.name())
        + key.stream().map(part -> "key=" + encode(part)).collect(joining("&", "/member?", ""));
  }

  public boolean mayOperate() {
    return identity != null && identity.role().includes(ConsoleSettings.Role.OPERATOR);
  }

  public boolean isAdmin() {
    return identity != null && identity.role().includes(ConsoleSettings.Role.ADMIN);
  }

  public String time(Instant moment) {
    return project.format(moment);
  }

  public String clock(Instant moment) {
    return CLOCK.format(moment.atZone(project.timezone()));
  }

  public String param(String name) {
    return query.getOrDefault(name, "");
  }

  /** What a field held when its form was refused, or else its usual value. */
  public String entered(String field, String usual) {
    return flash == null ? usual : flash.entered().getOrDefault(field, usual);
  }

  /**
   * This page's address with some parameters changed, given as names and values in turn. An empty
   * value takes one away.
   */
  public String with(String... changes) {
    Map<String, String> changed = new TreeMap<>(query);
    for (int i = 0; i < changes.length; i += 2) {
      changed.put(changes[i], changes[i + 1]);
    }
    changed.values().removeIf(String::isEmpty);
    return path
        + (changed.isEmpty()
            ? ""
            : changed.entrySet().stream()
                .map(pair -> encode(pair.getKey()) + "=" + encode(pair.getValue()))
                .collect(joining("&", "?", "")));
  }

  /** The part of a list that the page's address asks for. */
  public Slice slice() {
    return Input.slice(this::param, ROWS);
  }
}
