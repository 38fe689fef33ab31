package io.starwright.ops.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.javalin.http.Context;
import io.starwright.ops.docs.Site;
import io.starwright.warehouse.Warehouse;
import io.starwright.warehouse.sql.LoadFailure;
import io.starwright.workflows.server.Station;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** The project's documentation, made from the model and the warehouse as they are now. */
record DocsPages(Station station, Pages pages) implements Site.Probe {

  void addTo(Router router) {
    router.page("/docs", context -> Pages.redirect(context, "/docs/" + Site.HOME));
    router.page("/docs/{file}", this::show);
  }

  private void show(Context context) {
    String name = context.pathParam("file");
    Site site = new Site(station.project(), this);
    site.page(name)
        .ifPresentOrElse(
            body -> pages.render(context, "docs/console", Map.of("body", body)),
            () ->
                Pages.download(
                    context,
                    name,
                    name.endsWith(".svg") ? "image/svg+xml" : "text/csv",
                    site.download(name)
                        .orElseThrow(() -> Refusal.notFound("such page"))
                        .getBytes(UTF_8)));
  }

  /** What the model says is worth showing while the warehouse is busy or down. */
  @Override
  public <T> Optional<T> read(Function<Warehouse, T> question) {
    try {
      return Optional.of(station.read(warehouse -> question.apply(warehouse.requireLedger())));
    } catch (LoadFailure unavailable) {
      return Optional.empty();
    }
  }
}
