package io.starwright.routes.source;

import io.starwright.warehouse.ledger.Lookups;
import io.starwright.warehouse.ledger.Lookups.Answer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A whole list as the one answer to a key with no parts, so that it is cached, and outlasts an
 * outage, as any answer does. That answer has the values of all rows in turn.
 *
 * @param width how many values a row has
 */
record CachedList(Lookups.Inquiry inquiry, int width) implements Lookups.ListInquiry {

  static CachedLookups.Asker asOneAnswer(Reference reference) {
    return (keys, replies) -> {
      List<@Nullable String> values = new ArrayList<>();
      reference.list().forEach(values::addAll);
      replies.add(keys.get(0), values);
    };
  }

  @Override
  public Optional<Lookups.Listing> read() {
    if (!(inquiry.ask(List.of(List.of())).get(0) instanceof Answer.Found found)) {
      return Optional.empty();
    }
    return Optional.of(
        new Lookups.Listing(
            IntStream.range(0, found.values().size() / width)
                .mapToObj(row -> found.values().subList(row * width, (row + 1) * width))
                .toList(),
            found.provenance()));
  }

  @Override
  public Optional<String> outage() {
    return inquiry.outage();
  }
}
