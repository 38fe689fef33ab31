package io.starwright.routes.source;

import static java.util.Objects.requireNonNull;

import io.starwright.config.model.Accents;
import io.starwright.config.model.Link;
import io.starwright.config.model.Lookup;
import io.starwright.config.model.Place;
import io.starwright.config.model.Project;
import io.starwright.config.model.SourceTable;
import io.starwright.routes.cache.Cache;
import io.starwright.routes.progress.Progress;
import io.starwright.warehouse.ledger.Checksums;
import io.starwright.warehouse.ledger.Lookups;
import io.starwright.warehouse.sql.LoadFailure;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/** Answers lookups from the cache, and asks the other side about the rest. */
public record CachedLookups(Project project, Progress progress, Runnable requireNotCancelled)
    implements Lookups {
  private static final JsonMapper JSON = new JsonMapper();

  /** How the other side is asked about what the cache lacks. See {@link Reference#ask}. */
  @FunctionalInterface
  interface Asker {
    void ask(List<List<String>> keys, Reference.Replies replies);
  }

  /** An answer as the cache holds it, with the millisecond at which it was given. */
  record Kept(long at, List<@Nullable String> values) {}

  @Override
  public Inquiry open(Question question) {
    return open(question, reference -> reference::ask);
  }

  @Override
  public ListInquiry openList(Lookup lookup, List<String> columns) {
    if (lookup.table().place() instanceof Place.Folder) {
      return new ReferenceFile(lookup, columns);
    }
    return new CachedList(
        open(new Question(lookup, List.of(), columns), CachedList::asOneAnswer), columns.size());
  }

  private Inquiry open(Question question, Function<Reference, Asker> way) {
    // An earlier load's model is stored without its secrets, so the connection is that of today's.
    SourceTable named = question.lookup().table();
    Place place =
        project.tables().stream()
            .filter(table ->
                table.qualifiedName().equals(named.qualifiedName())
                    && table.place().getClass() == named.place().getClass())
            .findFirst()
            .orElse(named)
            .place();
    if (place instanceof Place.Web web) {
      return new Asking(
          question,
          web.link(),
          web.address() + named.format(),
          way.apply(
              new ReferenceService(
                  question,
                  web,
                  new Retries(named.source(), web.link(), progress, requireNotCancelled))));
    }
    Place.Database database = (Place.Database) place;
    return new Asking(
        question,
        database.link(),
        project.folder() + database.relation(),
        way.apply(
            new ReferenceTable(
                question,
                database,
                project.folder(),
                new Retries(named.source(), database.link(), progress, requireNotCancelled))));
  }

  private static final class Asking implements Inquiry {
    private final Lookup lookup;
    private final Asker reference;
    private final String region;
    private @Nullable String outage;

    Asking(Question question, Link link, String where, Asker reference) {
      this.lookup = question.lookup();
      this.reference = reference;
      this.region =
          Checksums.of(
              Arrays.asList(
                      link.url(),
                      link.user(),
                      link.headers(),
                      where,
                      lookup.key(),
                      question.keyTypes(),
                      question.columns(),
                      lifetime())
                  .toString());
    }

    private Duration lifetime() {
      return lookup.expires().plus(lookup.staleFor());
    }

    @Override
    public List<Answer> ask(List<List<String>> keys) {
      long now = System.currentTimeMillis();
      Map<List<String>, Kept> kept = recall(keys);
      Map<List<String>, Answer> answers = new HashMap<>();
      kept.forEach((key, answer) -> {
        if (now - answer.at() < lookup.expires().toMillis()) {
          answers.put(key, new Answer.Found(answer.values(), Provenance.CACHED));
        }
      });
      Map<List<String>, List<@Nullable String>> given =
          fetch(keys.stream().filter(key -> !answers.containsKey(key)).toList());
      given.forEach((key, values) -> answers.put(key, new Answer.Found(values, Provenance.ASKED)));
      // That a key is unknown is not kept, so that a row which the other side gains counts at once.
      keep(
          given,
          now,
          outage != null
              ? List.of()
              : kept.keySet().stream().filter(key -> !answers.containsKey(key)).toList());
      return keys.stream()
          .map(key -> answers.computeIfAbsent(key, _ -> without(kept.get(key), now)))
          .toList();
    }

    private Answer without(@Nullable Kept expired, long now) {
      if (outage == null) {
        return new Answer.Unknown();
      }
      return expired != null && now - expired.at() < lifetime().toMillis()
          ? new Answer.Found(expired.values(), Provenance.STALE)
          : new Answer.Unanswered();
    }

    private Map<List<String>, List<@Nullable String>> fetch(List<List<String>> keys) {
      Map<List<String>, List<@Nullable String>> given = new HashMap<>();
      try {
        if (outage == null && !keys.isEmpty()) {
          Map<List<String>, List<String>> asked = new HashMap<>();
          Reference.Replies replies =
              (key, values) -> {
                if (!given
                    .computeIfAbsent(asked.getOrDefault(key, key), _ -> values)
                    .equals(values)) {
                  throw new LoadFailure(
                      "The lookup "
                          + lookup.name()
                          + " has several answers for "
                          + String.join(", ", key)
                          + ". Give it a key that is unique in "
                          + lookup.table().qualifiedName()
                          + ".");
                }
              };
          reference.ask(keys, replies);
          // A database finds a key only in the spelling of its accents that it holds.
          keys.stream()
              .filter(key -> !given.containsKey(key))
              .forEach(key -> asked.put(key.stream().map(Accents::loosened).toList(), key));
          asked.entrySet().removeIf(spellings -> spellings.getKey().equals(spellings.getValue()));
          if (!asked.isEmpty()) {
            reference.ask(List.copyOf(asked.keySet()), replies);
          }
        }
      } catch (Outage e) {
        outage = e.getMessage();
      }
      return given;
    }

    private Map<List<String>, Kept> recall(List<List<String>> keys) {
      Map<List<String>, Kept> kept = new HashMap<>();
      if (!lifetime().isZero()) {
        Map<String, List<String>> byText = new HashMap<>();
        keys.forEach(key -> byText.put(JSON.writeValueAsString(key), key));
        Cache.region(region, lifetime())
            .getAll(byText.keySet())
            .forEach((key, answer) ->
                kept.put(requireNonNull(byText.get(key)), JSON.readValue(answer, Kept.class)));
      }
      return kept;
    }

    private void keep(
        Map<List<String>, List<@Nullable String>> given, long now, List<List<String>> gone) {
      if (!lifetime().isZero()) {
        Map<String, String> entries = new HashMap<>();
        given.forEach((key, values) ->
            entries.put(
                JSON.writeValueAsString(key), JSON.writeValueAsString(new Kept(now, values))));
        Cache<String> cache = Cache.region(region, lifetime());
        cache.putAll(entries);
        cache.removeAll(gone.stream().map(JSON::writeValueAsString).toList());
      }
    }

    @Override
    public Optional<String> outage() {
      return Optional.ofNullable(outage);
    }
  }
}
