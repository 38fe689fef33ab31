package io.starwright.ops.access;

import io.starwright.config.model.ConsoleSettings;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A person or a program that may sign in.
 *
 * @param password a person's, hashed; null until it is set
 * @param token the digest of a program's secret
 * @param invitation the digest of the secret in a link that sets the password
 */
public record Account(
    String name,
    ConsoleSettings.Role role,
    @Nullable String password,
    @Nullable String token,
    @Nullable String invitation,
    @Nullable Instant invitedUntil) {

  public Identity identity() {
    return new Identity(name, role);
  }

  public String state() {
    return token != null
        ? "a program's API token"
        : password != null ? "a person with a password" : "a person who has yet to set a password";
  }
}
