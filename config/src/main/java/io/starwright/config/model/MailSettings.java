package io.starwright.config.model;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The SMTP server and the people who are told about loads.
 *
 * @param to the operators
 * @param certificate a file of certificates to trust in place of Java's own
 */
public record MailSettings(
    String host,
    int port,
    Tls tls,
    @Nullable Path certificate,
    @Nullable Login login,
    String from,
    List<String> to,
    Map<Audience, List<String>> audiences) {

  /** How the connection is encrypted. */
  public enum Tls {
    STARTTLS,
    IMPLICIT,
    NONE
  }

  /** An account on the server. */
  public record Login(String user, String password) {
    @Override
    public String toString() {
      return user;
    }
  }

  /** The readers of one kind of message. */
  public enum Audience {
    FAILURES,
    FINDINGS,
    REMINDERS,
    ESCALATIONS,
    UPDATED,
    LATE;

    /** Whether the operators read it unless others are named. The rest is for business users. */
    boolean isForOperators() {
      return this != UPDATED && this != LATE;
    }
  }

  public List<String> recipients(Audience audience) {
    return audiences.getOrDefault(audience, audience.isForOperators() ? to : List.of());
  }
}
