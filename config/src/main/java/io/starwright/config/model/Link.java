package io.starwright.config.model;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.function.Function;
import java.util.regex.Matcher;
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

  private static final Pattern POSTGRESQL_HOSTS = Pattern.compile("jdbc:postgresql://([^/?]+)");

  /** The parts of a URL that are secret. */
  public static List<String> secretsIn(String url) {
    return SECRETS_IN_URL
        .matcher(url)
        .results()
        .flatMap(found -> Stream.of(found.group(1), found.group(2), found.group(3), found.group(4)))
        .filter(Objects::nonNull)
        .toList();
  }

  /** The user, the password and what else is safe by default, as a JDBC driver takes them. */
  public Properties driverSettings() {
    Properties settings = new Properties();
    Optional.ofNullable(user).ifPresent(name -> settings.put("user", name));
    Optional.ofNullable(password).ifPresent(secret -> settings.put("password", secret));
    if (needsTlsImposed()) {
      settings.put("sslmode", "verify-full");
      // The driver knows only certificates in a file, and so none of those that Java trusts.
      if (!url.matches("(?s).*[?&]ssl(rootcert|factory|cert)=.*")
          && Files.notExists(Path.of(System.getProperty("user.home"), ".postgresql", "root.crt"))) {
        settings.put("sslfactory", "org.postgresql.ssl.DefaultJavaSSLFactory");
      }
    }
    return settings;
  }

  /** Left to itself, PostgreSQL's driver takes any certificate, or none. */
  private boolean needsTlsImposed() {
    Matcher hosts = POSTGRESQL_HOSTS.matcher(url);
    return hosts.lookingAt()
        && !url.matches("(?s).*[?&]ssl(mode)?=.*")
        && !Stream.of(hosts.group(1).split(",", -1))
            .allMatch(host -> ConsoleSettings.isLoopback(host.replaceFirst(":\\d+$", "")));
  }

  /**
   * Why a driver or a server has failed, with no secret, and with the way out if that is a choice
   * of Starwright's.
   */
  public String explain(String message) {
    String cause = scrub(message).strip().replaceFirst("\\.?$", ".");
    return needsTlsImposed() && cause.matches("(?s).*(SSL|certificate|hostname).*")
        ? cause
            + " A server on another machine must prove its name by TLS. Add sslrootcert=FILE to the"
            + " url to trust its certificate, or sslmode=disable if the network is safe."
        : cause;
  }

  /** What decides which rows it leads to: all but its secrets. */
  public String identity() {
    return user + " " + scrub(url, secretsIn(url));
  }

  /**
   * A text without the accounts and queries of the web addresses in it, which often are secrets.
   */
  public static String withBareAddresses(String text) {
    return text.replaceAll("(https?://)(?:[^\\s/@]*@)?([^\\s?]*)(?:\\?[^\\s']*)?", "$1$2");
  }

  /** A message from a driver or a server, with any secret of this link blotted out. */
  public String scrub(String message) {
    return scrub(
        withBareAddresses(message),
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
