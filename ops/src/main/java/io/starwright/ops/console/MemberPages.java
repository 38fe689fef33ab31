package io.starwright.ops.console;

import io.javalin.http.Context;
import io.starwright.config.model.Dimension;
import io.starwright.ops.report.OperatorJson;
import io.starwright.warehouse.audit.MemberSearch;
import io.starwright.warehouse.overview.MissingKey;
import io.starwright.warehouse.overview.Slice;
import io.starwright.warehouse.sql.LoadFailure;
import io.starwright.workflows.server.KeyFinder;
import io.starwright.workflows.server.Station;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import tools.jackson.databind.JsonNode;

/**
 * The pages about single members, present or missing. What they read from the warehouse itself may
 * have to wait for it.
 */
final class MemberPages {
  private static final int SUGGESTIONS = 5;
  private static final int VERSIONS = 200;

  /** What the warehouse has said, or why it could not. */
  private record Answer<T>(List<T> items, String obstacle) {}

  private final Station station;
  private final Pages pages;

  MemberPages(Station station, Pages pages) {
    this.station = station;
    this.pages = pages;
  }

  void addTo(Router router) {
    router.page(
        "/members",
        context ->
            Pages.redirect(
                context,
                "/members/"
                    + Page.encode(
                        station.project().dimensions().stream()
                            .findFirst()
                            .orElseThrow(() -> Refusal.notFound("dimension in the model"))
                            .name())));
    router.page(
        "/members/{dimension}",
        context -> {
          Answer<MemberSearch.Found> found = ask(() -> search(context));
          pages.render(
              context,
              "members",
              Map.of(
                  "dimension",
                  pages.dimension(context),
                  "members",
                  found.items(),
                  "obstacle",
                  found.obstacle()));
        });
    router.json(
        "/members/{dimension}", context -> OperatorJson.array(search(context), OperatorJson::of));

    router.page(
        "/members/{dimension}/member",
        context -> {
          Dimension dimension = pages.dimension(context);
          String key = String.join(", ", context.queryParams("key"));
          Answer<MemberSearch.Version> versions = ask(() -> versions(context));
          pages.render(
              context,
              "member",
              Map.of(
                  "dimension",
                  dimension,
                  "key",
                  key,
                  "versions",
                  versions.items(),
                  "obstacle",
                  versions.obstacle(),
                  "records",
                  ask(() ->
                          station.read(warehouse ->
                              warehouse
                                  .recordsOf(dimension, context.queryParams("key"))
                                  .sections()))
                      .items(),
                  "decisions",
                  station.overview(overview -> overview.decisionsAbout(dimension, key))));
        });
    router.json(
        "/members/{dimension}/member",
        context -> OperatorJson.array(versions(context), OperatorJson::of));

    router.json("/members/{dimension}/key", this::keyAt);
    router.page(
        "/missing/{dimension}/keys/{ref}",
        context ->
            pages.render(
                context,
                "missingKey",
                Map.of("dimension", pages.dimension(context), "key", missingKey(context))));
    router.page(
        "/missing/{dimension}/keys/{ref}/near",
        context -> {
          Answer<MemberSearch.Found> near = ask(() -> near(context));
          pages.render(
              context,
              "near",
              Map.of(
                  "dimension",
                  pages.dimension(context),
                  "members",
                  near.items(),
                  "obstacle",
                  near.obstacle()));
        });
    router.json(
        "/missing/{dimension}/keys/{ref}/near",
        context -> OperatorJson.array(near(context), OperatorJson::of));
  }

  private static <T> Answer<T> ask(Supplier<List<T>> question) {
    try {
      return new Answer<>(question.get(), "");
    } catch (LoadFailure e) {
      return new Answer<>(List.of(), e.getMessage());
    }
  }

  private <T> T read(Context context, Function<MemberSearch, T> question) {
    Dimension dimension = pages.dimension(context);
    return station.read(warehouse -> question.apply(warehouse.members(dimension)));
  }

  private List<MemberSearch.Found> search(Context context) {
    Slice slice = Input.slice(context);
    return read(context, members -> members.containing(slice.search(), slice.limit()));
  }

  private List<MemberSearch.Version> versions(Context context) {
    return Optional.of(
            read(context, members -> members.versions(context.queryParams("key"), VERSIONS)))
        .filter(versions -> !versions.isEmpty())
        .orElseThrow(() -> Refusal.notFound("such member"));
  }

  private JsonNode keyAt(Context context) {
    String at = Input.query(context, "at");
    Instant time = at.isBlank() ? Instant.now() : Input.time(station.project(), at);
    return OperatorJson.of(
        new KeyFinder(station)
            .find(pages.dimension(context), context.queryParams("key"), time)
            .orElseThrow(() -> Refusal.notFound("such member")));
  }

  private MissingKey missingKey(Context context) {
    return station
        .overview(
            overview -> overview.missing(pages.dimension(context).name(), context.pathParam("ref")))
        .orElseThrow(() -> Refusal.notFound("such missing key any more"));
  }

  private List<MemberSearch.Found> near(Context context) {
    MissingKey key = missingKey(context);
    return read(context, members -> members.near(key.naturalKey(), key.namedBy(), SUGGESTIONS));
  }
}
