package io.starwright.workflows.server;

import io.starwright.config.model.Dimension;
import io.starwright.routes.cache.Cache;
import io.starwright.warehouse.audit.MemberSearch;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.json.JsonMapper;

/** Says which surrogate key a member had at a time. */
public final class KeyFinder {
  private static final Duration KEPT_FOR = Duration.ofHours(1);
  private static final JsonMapper JSON = new JsonMapper();

  /** The version that was valid, and whether the warehouse could be left alone. */
  public record Found(MemberSearch.Span span, boolean isCached) {}

  private final Station station;

  public KeyFinder(Station station) {
    this.station = station;
  }

  /** Empty if the key names no member. */
  public Optional<Found> find(Dimension dimension, List<String> key, Instant time) {
    // Whatever changes the warehouse renews its token, so no entry can be stale.
    Optional<String> entry =
        station
            .token()
            .map(token ->
                JSON.writeValueAsString(
                    List.of(token, dimension.name(), dimension.ignored(), key)));
    Cache<String> cache = Cache.region("versions", KEPT_FOR);
    Optional<List<MemberSearch.Span>> cached =
        entry
            .map(name -> cache.getAll(Set.of(name)).get(name))
            .map(text -> List.of(JSON.readValue(text, MemberSearch.Span[].class)));
    List<MemberSearch.Span> spans =
        cached.orElseGet(() -> station.read(warehouse -> warehouse.members(dimension).spans(key)));
    if (cached.isEmpty()) {
      entry.ifPresent(name -> cache.putAll(Map.of(name, JSON.writeValueAsString(spans))));
    }
    return spans.stream()
        .filter(span -> span.covers(time))
        .findFirst()
        .map(span -> new Found(span, cached.isPresent()));
  }
}
