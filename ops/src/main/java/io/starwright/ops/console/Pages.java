package io.starwright.ops.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import gg.jte.ContentType;
import gg.jte.TemplateEngine;
import gg.jte.output.StringOutput;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import io.starwright.config.model.Dimension;
import io.starwright.ops.access.Identity;
import io.starwright.workflows.server.Station;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Turns templates into answers, and carries a message from a form to the page after it. */
final class Pages {
  static final String FLASH = "flash";
  private static final int LONGEST_KEPT_VALUE = 10_000;

  private final TemplateEngine templates = TemplateEngine.createPrecompiled(ContentType.Html);
  private final Station station;

  Pages(Station station) {
    this.station = station;
  }

  void render(Context context, String template, Map<String, Object> values) {
    Optional<Identity> identity = Guard.admitted(context);
    Map<String, String> query = new HashMap<>();
    context
        .queryParamMap()
        .forEach((name, given) -> query.put(name, given.isEmpty() ? "" : given.get(0)));
    Map<String, Object> all = new HashMap<>(values);
    all.put(
        "page",
        new Page(
            station.project(),
            identity.orElse(null),
            Guard.visitor(context).map(Guard.Visitor::csrf).orElse(""),
            context.path(),
            query,
            takeFlash(context),
            identity.isPresent() ? station.warnings() : List.of(),
            station.tasks().open().size()));
    StringOutput html = new StringOutput();
    templates.render(template + ".jte", all, html);
    context.contentType("text/html; charset=utf-8").result(html.toString().getBytes(UTF_8));
  }

  private static boolean isRefresh(Context context) {
    return context.header("HX-Request") != null;
  }

  private static @Nullable Flash takeFlash(Context context) {
    return isRefresh(context) || context.req().getSession(false) == null
        ? null
        : context.consumeSessionAttribute(FLASH);
  }

  static String pathAndQuery(Context context) {
    return context.path() + (context.queryString() == null ? "" : "?" + context.queryString());
  }

  /** A path that a request has named, if it surely stays on the console. */
  static String local(@Nullable String path, String otherwise) {
    return path != null && path.matches("/(?![/\\\\])[!-~]*") ? path : otherwise;
  }

  static void redirect(Context context, String path) {
    if (isRefresh(context)) {
      context.header("HX-Redirect", path);
    } else {
      context.redirect(path, HttpStatus.SEE_OTHER);
    }
  }

  void redirect(Context context, String path, Flash flash) {
    context.sessionAttribute(FLASH, flash);
    redirect(context, path);
  }

  /** The page that a form was on. */
  static String back(Context context) {
    return local(context.formParam("back"), "/");
  }

  /** Goes back to a form, with what was typed in it. */
  void returnWithError(Context context, String message) {
    Map<String, String> entered = new HashMap<>();
    context
        .formParamMap()
        .forEach((name, values) -> {
          if (!name.contains("password")
              && values.size() == 1
              && values.get(0).length() < LONGEST_KEPT_VALUE
              && Guard.admitted(context).isPresent()) {
            entered.put(name, values.get(0));
          }
        });
    redirect(context, back(context), new Flash(true, message, Optional.empty(), entered));
  }

  static void download(Context context, String name, String type, byte[] content) {
    context
        .header("Content-Disposition", "attachment; filename*=UTF-8''" + Page.encode(name))
        .contentType(type + "; charset=utf-8")
        .result(content);
  }

  Dimension dimension(Context context) {
    return station
        .project()
        .dimension(context.pathParam("dimension"))
        .orElseThrow(() -> Refusal.notFound("dimension " + context.pathParam("dimension")));
  }
}
