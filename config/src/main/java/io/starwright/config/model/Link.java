package io.starwright.config.model;

import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The way to another machine's data.
 *
 * @param timeout how long the other side may stay silent
 * @param retries how often a failure that may pass is tried again
 */
public record Link(
    String url,
    @Nullable String user,
    @Nullable String password,
    Map<String, String> headers,
    Duration timeout,
    int retries) {
  private static final Pattern SECRETS_IN_URL =
      Pattern.compile(
          "(?i)(?:password|pwd|token|secret|key)=([^&;]+)|//[^/@:]*:([^/@]+)@|:thin:[^/@]*/([^@]+)@"
              // A URL that is encoded as an option of another.
              + "|password%3D((?:(?!%26)[^&;])+)");

  /** The parts of a URL that are secret. */
  public static List<String> secretsIn(String url) {
    return SECRETS_IN_URL
        .matcher(url)
        .results()
        .flatMap(found -> Stream.of(found.group(1), found.group(2), found.group(3), found.group(4)))
        .filter(Objects::nonNull)
        .toList();
  }

  /** The user and the password, as a JDBC driver takes them. */
  public Properties account() {
    Properties account = new Properties();
    Optional.ofNullable(user).ifPresent(name -> account.put("user", name));
    Optional.ofNullable(password).ifPresent(secret -> account.put("password", secret));
    return account;
  }

  /** A message from a driver or a server, with any secret of this link blotted out. */
  public String scrub(String message) {
    return scrub(
        message,
        Stream.of(Stream.ofNullable(password), headers.values().stream(), secretsIn(url).stream())
            .flatMap(Function.identity())
            .toList());
  }

  static String scrub(String message, List<String> secrets) {
    return secrets.stream()
        .filter(secret -> !secret.isEmpty())
        .sorted(Comparator.comparingInt(String::length).reversed())
        .reduce(message, (text, secret) -> text.replace(secret, "***"));
  }

  /** The server, without any secret or option. */
  @Override
  public String toString() {
    return scrub(url.replaceFirst("[?;].*", ""));
  }
}
