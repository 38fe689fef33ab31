package io.starwright.config.model;

import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where the console listens, and how people reach it.
 *
 * @param url the address that people use, if it is not the one that the server listens on
 */
public record ConsoleSettings(String host, int port, @Nullable URI url, @Nullable Oidc oidc) {

  /** What a person or a token may do. Each role includes those before it. */
  public enum Role {
    VIEWER,
    OPERATOR,
    ADMIN;

    public boolean includes(Role other) {
      return compareTo(other) >= 0;
    }

    public String word() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /**
   * Sign-in through an OpenID Connect provider.
   *
   * @param members the groups and mail addresses that have each role
   */
  public record Oidc(
      URI issuer,
      String clientId,
      String clientSecret,
      List<String> scopes,
      String groupsClaim,
      Map<Role, List<String>> members) {
    @Override
    public String toString() {
      return issuer.toString();
    }
  }

  /** Whether a host name stands for this machine alone. */
  public static boolean isLoopback(String host) {
    return host.matches("(?i)localhost|127(\\.\\d{1,3}){3}|::1|\\[::1]");
  }
}
