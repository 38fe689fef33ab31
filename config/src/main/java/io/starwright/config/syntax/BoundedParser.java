package io.starwright.config.syntax;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.common.Anchor;
import org.snakeyaml.engine.v2.events.AliasEvent;
import org.snakeyaml.engine.v2.events.CollectionEndEvent;
import org.snakeyaml.engine.v2.events.CollectionStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.exceptions.ParserException;
import org.snakeyaml.engine.v2.parser.ParserImpl;
import org.snakeyaml.engine.v2.scanner.StreamReader;

/**
 * A parser of YAML that refuses what would exhaust those who walk its tree: deep nesting, and
 * aliases that multiply or lead back.
 */
final class BoundedParser extends ParserImpl {
  /** Is thrown past a limit. */
  static final class Excess extends ParserException {
    private static final long serialVersionUID = 1L;

    Excess(String problem, Event where) {
      super(problem, where.getStartMark());
    }
  }

  private static final int DEEPEST = 50;
  private static final int MOST_VALUES = 1_000_000;

  private record Open(Optional<Anchor> anchor, long valuesBefore) {}

  private final Deque<Open> open = new ArrayDeque<>();
  private final Map<Anchor, Long> sizes = new HashMap<>();
  private long values;

  BoundedParser(LoadSettings settings, String text) {
    super(settings, new StreamReader(settings, text));
  }

  @Override
  public Event next() {
    Event event = super.next();
    switch (event) {
      case CollectionStartEvent start -> open.push(new Open(start.getAnchor(), values++));
      case CollectionEndEvent _ -> {
        Open ended = open.pop();
        ended.anchor().ifPresent(anchor -> sizes.put(anchor, values - ended.valuesBefore()));
      }
      case AliasEvent alias -> {
        if (open.stream().anyMatch(outer -> outer.anchor().equals(alias.getAnchor()))) {
          throw new Excess(
              "the alias *" + alias.getAlias() + " is inside what it stands for", event);
        }
        values += sizes.getOrDefault(alias.getAlias(), 1L);
      }
      case ScalarEvent _ -> values++;
      default -> {}
    }
    if (open.size() > DEEPEST) {
      throw new Excess("it is nested over " + DEEPEST + " deep", event);
    }
    if (values > MOST_VALUES) {
      throw new Excess(
          "it has over a million names and values, with its aliases written out", event);
    }
    return event;
  }
}
