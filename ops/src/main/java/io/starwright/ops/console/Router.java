package io.starwright.ops.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.javalin.http.Context;
import io.javalin.http.Handler;
import io.javalin.http.HttpResponseException;
import io.javalin.http.HttpStatus;
import io.javalin.router.JavalinDefaultRoutingApi;
import io.starwright.config.model.ConsoleSettings.Role;
import io.starwright.ops.report.OperatorJson;
import java.util.Map;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;

/** The only way to add a route, so that none goes without its guard. */
final class Router {
  private static final int LONGEST_OPEN_FORM = 64 << 10;

  private final JavalinDefaultRoutingApi routes;
  private final Guard guard;
  private final Pages pages;
  private final Runnable preparation;

  /** Takes what is to be done before each request that has been admitted. */
  Router(JavalinDefaultRoutingApi routes, Guard guard, Pages pages, Runnable preparation) {
    this.preparation = preparation;
    this.routes = routes;
    this.guard = guard;
    this.pages = pages;
    routes.before(guard::screen);
    routes.exception(Exception.class, this::refuse);
    routes.exception(
        HttpResponseException.class,
        (failure, context) -> {
          guard.identify(context);
          refuse(
              failure.getStatus() == HttpStatus.NOT_FOUND.getCode()
                  ? Refusal.notFound("such page")
                  : new Refusal(
                      HttpStatus.forStatus(failure.getStatus()),
                      String.valueOf(failure.getMessage())),
              context);
        });
  }

  /** A page that needs no sign-in. */
  void open(String path, Handler handler) {
    routes.get(
        path,
        context -> {
          RequestRate.STRANGERS_PAGES.count(context, context.ip());
          handler.handle(context);
        });
  }

  /** A form that needs no sign-in, and so has nobody's rights to abuse. */
  void openForm(String path, Handler handler) {
    routes.post(
        path,
        context -> {
          RequestRate.STRANGERS_FORMS.count(context, context.ip());
          // Its body is read whole. Browsers always say how long a form is.
          if (context.contentLength() < 0 || context.contentLength() > LONGEST_OPEN_FORM) {
            throw new Refusal(
                HttpStatus.CONTENT_TOO_LARGE,
                "This form can have at most 64 kB, and must state its length.");
          }
          handler.handle(context);
        });
  }

  void get(String path, Role role, Handler handler) {
    routes.get(path, guarded(role, handler));
  }

  private Handler guarded(Role role, Handler handler) {
    return context -> {
      guard.admit(context, role);
      RequestRate.ACCOUNTS.count(context, Guard.admitted(context).orElseThrow().name());
      preparation.run();
      handler.handle(context);
    };
  }

  /** A page that anybody who has signed in may see. */
  void page(String path, Handler handler) {
    get(path, Role.VIEWER, handler);
  }

  /** The same for programs, under {@code /api}. */
  void json(String path, Function<Context, JsonNode> answer) {
    page("/api" + path, context -> send(context, answer.apply(context)));
  }

  void post(String path, Role role, Handler handler) {
    routes.post(path, guarded(role, handler));
  }

  static boolean isApi(Context context) {
    return context.path().startsWith("/api/") || context.path().equals("/metrics");
  }

  static void send(Context context, JsonNode json) {
    context.contentType("application/json").result((json.toPrettyString() + "\n").getBytes(UTF_8));
  }

  private void refuse(Exception failure, Context context) {
    HttpStatus status = Refusal.statusOf(failure);
    if (isApi(context)) {
      send(context.status(status), OperatorJson.object().put("error", Refusal.messageOf(failure)));
    } else if (status == HttpStatus.MISDIRECTED_REQUEST) {
      // Whoever has reached the console under a strange name must not even learn the project's.
      context.status(status).result(Refusal.messageOf(failure));
    } else if (status == HttpStatus.UNAUTHORIZED) {
      Pages.redirect(
          context,
          "/sign-in?next="
              + Page.encode(
                  context.method().name().equals("GET") ? Pages.pathAndQuery(context) : "/"));
    } else if (context.method().name().equals("POST")
        && (status == HttpStatus.CONFLICT || status == HttpStatus.UNPROCESSABLE_CONTENT)) {
      pages.returnWithError(context, Refusal.messageOf(failure));
    } else {
      pages.render(
          context.status(status),
          "error",
          Map.of("title", status.getMessage(), "message", Refusal.messageOf(failure)));
    }
  }
}
