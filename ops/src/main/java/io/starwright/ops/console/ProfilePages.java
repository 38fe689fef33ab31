package io.starwright.ops.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.javalin.http.Context;
import io.starwright.ops.report.ProfileFile;
import io.starwright.routes.survey.SavedProfile;
import io.starwright.warehouse.profile.Profile;
import io.starwright.warehouse.profile.TableProfile;
import io.starwright.workflows.server.Station;
import java.util.Map;
import java.util.Optional;

/** The latest profile of the project's sources, one table at a time. */
record ProfilePages(Station station, Pages pages) {

  void addTo(Router router) {
    router.page("/profile", this::show);
    router.page(
        "/profile.html",
        context ->
            Pages.download(
                context, "profile.html", "text/html", ProfileFile.of(latest()).getBytes(UTF_8)));
    router.json("/profile", context -> SavedProfile.json(latest()));
  }

  private Profile latest() {
    return new SavedProfile(station.project())
        .read()
        .orElseThrow(() -> Refusal.notFound("profile yet"));
  }

  private void show(Context context) {
    Optional<Profile> saved = new SavedProfile(station.project()).read();
    if (saved.isEmpty()) {
      pages.render(context, "noProfile", Map.of());
      return;
    }
    String name = context.queryParam("table");
    TableProfile table =
        saved.get().tables().stream()
            .filter(found -> name == null || found.name().equals(name))
            .findFirst()
            .orElseThrow(() -> Refusal.notFound("profile of " + name));
    pages.render(context, "profile", Map.of("profile", saved.get(), "table", table));
  }
}
