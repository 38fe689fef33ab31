package io.starwright.warehouse.decision;

import static java.util.stream.Collectors.joining;

import io.starwright.warehouse.sql.LoadFailure;
import java.util.ArrayList;
import java.util.List;

/** Collects what is wrong with some decisions, so that an operator sees it all at once. */
public final class Refusals {
  private static final int SHOWN = 10;
  private final List<String> found = new ArrayList<>();

  public void add(String place, String problem) {
    found.add(place.isEmpty() ? problem : place + ": " + problem);
  }

  public void throwIfAny() {
    if (!found.isEmpty()) {
      throw new LoadFailure(
          "Nothing was decided:"
              + found.stream().limit(SHOWN).map(problem -> "\n  " + problem).collect(joining())
              + (found.size() > SHOWN ? "\n  and " + (found.size() - SHOWN) + " more" : ""));
    }
  }
}
