package io.starwright.ops.console;

import static java.util.Objects.requireNonNullElse;

import io.javalin.http.Context;
import io.starwright.config.model.ConsoleSettings.Role;
import io.starwright.ops.access.Account;
import io.starwright.ops.access.Accounts;
import io.starwright.warehouse.sql.LoadFailure;
import java.net.URI;
import java.util.Map;
import java.util.function.Supplier;

/** One's own account and, for admins, all others. */
final class AccountPages {
  private final Pages pages;
  private final Guard guard;
  private final Accounts accounts;
  private final Supplier<URI> address;

  AccountPages(Pages pages, Guard guard, Accounts accounts, Supplier<URI> address) {
    this.pages = pages;
    this.guard = guard;
    this.accounts = accounts;
    this.address = address;
  }

  void addTo(Router router) {
    router.page(
        "/account",
        context ->
            pages.render(
                context,
                "account",
                Map.of(
                    "hasPassword",
                    Guard.visitor(context).map(Guard.Visitor::password).isPresent())));
    router.post("/account", Role.VIEWER, this::changePassword);
    router.get(
        "/users",
        Role.ADMIN,
        context -> pages.render(context, "users", Map.of("accounts", accounts.all())));
    router.post("/users", Role.ADMIN, this::change);
  }

  private void changePassword(Context context) {
    Input input = Input.of(context);
    Account account =
        accounts.changePassword(
            Guard.admitted(context).orElseThrow().name(),
            input.text("old_password"),
            input.text("password"));
    guard.signIn(context, account.identity(), account.password());
    pages.redirect(
        context,
        "/account",
        Flash.done("Your password is changed, and your other browsers are signed out."));
  }

  private void change(Context context) {
    Input input = Input.of(context);
    if (input.text("name").strip().equalsIgnoreCase(Guard.admitted(context).orElseThrow().name())) {
      throw new LoadFailure(
          "Your own account is for another admin to change, so that nobody locks themselves out.");
    }
    Accounts.Changed changed =
        accounts.change(
            input.text("action"),
            input.text("name"),
            requireNonNullElse(Input.choice(input.text("role"), Role.values()), Role.VIEWER),
            address.get().toString());
    pages.redirect(
        context, "/users", new Flash(false, changed.message(), changed.secret(), Map.of()));
  }
}
