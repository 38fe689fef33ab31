package io.starwright.ops.console;

import static java.util.Objects.requireNonNullElse;

import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import io.starwright.config.model.ConsoleSettings;
import io.starwright.config.model.ConsoleSettings.Role;
import io.starwright.ops.access.Account;
import io.starwright.ops.access.Accounts;
import io.starwright.ops.access.Identity;
import io.starwright.ops.access.Secret;
import jakarta.servlet.http.HttpSession;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Decides who is behind a request, and whether it may be answered. */
final class Guard {
  static final Duration TIME_TO_SIGN_IN = Duration.ofMinutes(15);
  private static final Duration SESSION = Duration.ofHours(12);
  static final String VISITOR = "visitor";
  private static final String IDENTITY = "identity";

  /**
   * Somebody who has signed in with a browser.
   *
   * @param password the hash that the account had then; null after a company sign-in
   * @param csrf what the console's own forms send back, and no other site can know
   */
  record Visitor(Identity identity, @Nullable String password, String csrf, Instant until) {}

  private final ConsoleSettings settings;
  private final Accounts accounts;

  Guard(ConsoleSettings settings, Accounts accounts) {
    this.settings = settings;
    this.accounts = accounts;
  }

  /**
   * Turns away what another site has made a browser send, and tells browsers how little the pages
   * need.
   */
  void screen(Context context) {
    context.header(
        "Content-Security-Policy",
        "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; base-uri"
            + " 'none'; form-action 'self'; frame-ancestors 'none'");
    context.header("X-Content-Type-Options", "nosniff");
    context.header("Referrer-Policy", "same-origin");
    if (!context.path().startsWith("/assets/")) {
      context.header("Cache-Control", "no-store");
    }
    // A site can point its own name at this machine, and would then count as the console's origin.
    String host = requireNonNullElse(context.header("Host"), "");
    String name = host.replaceFirst(":\\d+$", "");
    URI url = settings.url();
    if (!ConsoleSettings.isLoopback(name)
        && !(url != null && name.equalsIgnoreCase(url.getHost()))
        && !context.path().equals("/health")) {
      throw new Refusal(
          HttpStatus.MISDIRECTED_REQUEST,
          "The console does not answer under this name. Its address is set by console.url.");
    }
    String origin = context.header("Origin");
    if (origin != null
        && !origin.equalsIgnoreCase("http://" + host)
        && !(url != null
            && origin.equalsIgnoreCase(
                url.toString()
                    .replaceFirst(url.getScheme().equals("https") ? ":443$" : ":80$", "")))) {
      throw new Refusal(HttpStatus.FORBIDDEN, "The request came from another site.");
    }
  }

  /** Lets a request through if it comes from somebody with a role. */
  void admit(Context context, Role needed) {
    Identity identity =
        identify(context)
            .orElseThrow(() -> {
              context.header("WWW-Authenticate", "Bearer");
              return new Refusal(
                  HttpStatus.UNAUTHORIZED,
                  "Sign in, or send a valid API token as: Authorization: Bearer TOKEN");
            });
    require(identity, needed);
    if (!context.method().name().equals("GET")
        && bearer(context).isEmpty()
        && (Router.isApi(context)
            || !Secret.matches(context.formParam("csrf"), visitor(context).orElseThrow().csrf()))) {
      throw new Refusal(
          HttpStatus.FORBIDDEN,
          Router.isApi(context)
              ? "The API changes nothing without a token."
              : "The form is out of date, or came from another site. Load the page again.");
    }
  }

  static void require(Identity identity, Role needed) {
    if (!identity.role().includes(needed)) {
      throw new Refusal(
          HttpStatus.FORBIDDEN,
          "That takes the role "
              + needed.word()
              + ", and "
              + identity.name()
              + " has the role "
              + identity.role().word()
              + ".");
    }
  }

  /**
   * An account is looked up at each request, so that its removal, a new role or a new password
   * holds at once.
   */
  Optional<Identity> identify(Context context) {
    Optional<Identity> identity =
        bearer(context).isPresent()
            ? bearer(context).flatMap(accounts::withToken).map(Account::identity)
            : visitor(context)
                .flatMap(visitor ->
                    visitor.password() == null
                        ? Optional.of(visitor.identity())
                        : accounts
                            .find(visitor.identity().name())
                            .filter(
                                account -> Secret.matches(visitor.password(), account.password()))
                            .map(Account::identity));
    identity.ifPresent(found -> context.attribute(IDENTITY, found));
    return identity;
  }

  private static Optional<String> bearer(Context context) {
    return Optional.ofNullable(context.header("Authorization"))
        .filter(header -> header.regionMatches(true, 0, "Bearer ", 0, 7))
        .map(header -> header.substring(7).strip());
  }

  static Optional<Visitor> visitor(Context context) {
    return Optional.ofNullable(context.req().getSession(false))
        .map(session -> (Visitor) session.getAttribute(VISITOR))
        .filter(visitor -> visitor.until().isAfter(Instant.now()));
  }

  /** Whoever a request has been admitted for. */
  static Optional<Identity> admitted(Context context) {
    return Optional.ofNullable(context.attribute(IDENTITY));
  }

  /** Starts a new session, since somebody else may know the id of the old one. */
  void signIn(Context context, Identity identity, @Nullable String password) {
    signOut(context);
    HttpSession session = context.req().getSession(true);
    session.setMaxInactiveInterval((int) SESSION.toSeconds());
    session.setAttribute(
        VISITOR, new Visitor(identity, password, Secret.generate(), Instant.now().plus(SESSION)));
  }

  void signOut(Context context) {
    Optional.ofNullable(context.req().getSession(false)).ifPresent(HttpSession::invalidate);
  }
}
