package io.starwright.ops.console;

import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import io.starwright.config.model.ConsoleSettings;
import io.starwright.ops.access.Account;
import io.starwright.ops.access.Accounts;
import io.starwright.ops.access.CompanySignIn;
import io.starwright.ops.access.SignInThrottle;
import io.starwright.warehouse.sql.LoadFailure;
import java.net.URI;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** The ways in: a password, a one-time link, or the company's provider. */
final class SignInPages {
  static final String ATTEMPT = "attempt";
  private static final String CALLBACK = "/sign-in/callback";

  record Pending(CompanySignIn.Attempt attempt, String next) {}

  private final Pages pages;
  private final Guard guard;
  private final Accounts accounts;
  private final ConsoleSettings settings;
  private final Supplier<URI> address;
  private final SignInThrottle throttle = new SignInThrottle();

  SignInPages(
      Pages pages,
      Guard guard,
      Accounts accounts,
      ConsoleSettings settings,
      Supplier<URI> address) {
    this.pages = pages;
    this.guard = guard;
    this.accounts = accounts;
    this.settings = settings;
    this.address = address;
  }

  void addTo(Router router) {
    router.open(
        "/sign-in",
        context ->
            pages.render(
                context,
                "signIn",
                Map.of(
                    "hasCompany",
                    settings.oidc() != null,
                    "hasAccounts",
                    accounts.all().stream().anyMatch(account -> account.password() != null))));
    router.openForm("/sign-in", this::signIn);
    router.open("/sign-in/company", this::leaveForProvider);
    router.open(CALLBACK, this::returnFromProvider);
    router.open(
        "/welcome/{secret}",
        context ->
            pages.render(
                context,
                "welcome",
                Map.of(
                    "name",
                    accounts
                        .invitedBy(context.pathParam("secret"))
                        .orElseThrow(() ->
                            new Refusal(
                                HttpStatus.GONE,
                                "This link has been used, or has expired. An admin can make a"
                                    + " new one."))
                        .name())));
    router.openForm(
        "/welcome/{secret}",
        context -> {
          Input input = Input.of(context);
          enter(
              context,
              accounts.accept(
                  context.pathParam("secret"), input.text("name"), input.text("password")),
              "/");
        });
    router.post(
        "/sign-out",
        ConsoleSettings.Role.VIEWER,
        context -> {
          guard.signOut(context);
          Pages.redirect(context, "/sign-in");
        });
  }

  private void signIn(Context context) {
    Input input = Input.of(context);
    throttle.attempt(input.text("name"));
    Account account =
        accounts
            .signIn(input.text("name"), input.text("password"))
            .orElseThrow(() -> new LoadFailure("The name or the password is not right."));
    throttle.succeeded(input.text("name"));
    enter(context, account, input.text("next"));
  }

  private void enter(Context context, Account account, String next) {
    guard.signIn(context, account.identity(), account.password());
    Pages.redirect(context, Pages.local(next, "/"));
  }

  private CompanySignIn company() {
    return new CompanySignIn(
        Optional.ofNullable(settings.oidc()).orElseThrow(() -> Refusal.notFound("company sign-in")),
        address.get().resolve(CALLBACK));
  }

  private void leaveForProvider(Context context) {
    Pending pending =
        new Pending(new CompanySignIn.Attempt(), Pages.local(context.queryParam("next"), "/"));
    URI provider = company().start(pending.attempt());
    context.sessionAttribute(ATTEMPT, pending);
    context.redirect(provider.toString(), HttpStatus.SEE_OTHER);
  }

  private void returnFromProvider(Context context) {
    Pending pending = context.consumeSessionAttribute(ATTEMPT);
    if (pending == null) {
      throw new Refusal(
          HttpStatus.FORBIDDEN,
          "This browser has started no sign-in. Start it at " + address.get() + ".");
    }
    guard.signIn(
        context,
        company()
            .finish(pending.attempt(), Input.query(context, "state"), Input.query(context, "code")),
        null);
    Pages.redirect(context, pending.next());
  }
}
