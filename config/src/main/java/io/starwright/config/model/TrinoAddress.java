package io.starwright.config.model;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a link to Trino says.
 *
 * @param server the host and the port
 * @param options those of the URL, with the user and the password. Any of them may bear on rights.
 */
public record TrinoAddress(
    String server, @Nullable String catalog, @Nullable String schema, Map<String, String> options) {

  private static final Pattern URL =
      Pattern.compile("jdbc:trino://([^/?]+)(?:/([^/?]+))?(?:/([^/?]+))?/?(?:\\?(.*))?");

  /** Empty for a link to anything else. */
  public static Optional<TrinoAddress> of(Link link) {
    Matcher parts = URL.matcher(link.url());
    if (!parts.matches()) {
      return Optional.empty();
    }
    Map<String, String> options = new HashMap<>();
    Stream.ofNullable(parts.group(4))
        .flatMap(query -> Stream.of(query.split("&")))
        .map(option -> option.split("=", 2))
        .forEach(pair -> options.put(pair[0], pair[pair.length - 1]));
    link.driverSettings().forEach((name, value) -> options.put(name.toString(), value.toString()));
    return Optional.of(
        new TrinoAddress(
            parts.group(1).toLowerCase(Locale.ROOT), parts.group(2), parts.group(3), options));
  }

  /** Without the options, which may be secret. */
  @Override
  public String toString() {
    return server;
  }
}
